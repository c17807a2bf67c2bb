// Files that are sent to the server once, however often they are previewed.

import { LONG_TIMEOUT_MS, hasCode, request } from "../lib/api.js";

export class KeptUpload {
  /** @type {Promise<string> | undefined} */
  #id;
  #sending = new AbortController();

  /** @param {File[]} files */
  constructor(files) {
    this.files = files;
  }

  /** A browser refuses to read a file that has changed since it was chosen, which looks like a network failure. */
  async #hasChanged() {
    const reads = await Promise.allSettled(this.files.map((file) => file.slice(0, 1).arrayBuffer()));
    return reads.some(({ status }) => status === "rejected");
  }

  async #send() {
    const body = new FormData();
    this.files.forEach((file) => body.append("file", file));
    try {
      return (await request("POST", "/v1/uploads", { body, timeout: LONG_TIMEOUT_MS, signal: this.#sending.signal }))
        .id;
    } catch (error) {
      this.#id = undefined;
      throw (await this.#hasChanged()) ? new Error("the file has changed since you chose it; choose it again") : error;
    }
  }

  /** Does some work with the upload's id. @template T @param {(id: string) => Promise<T>} work */
  async use(work) {
    try {
      return await work(await (this.#id ??= this.#send()));
    } catch (error) {
      // Its time is up, or another of several servers has answered.
      if (!hasCode(error, "upload_expired")) throw error;
      return work(await (this.#id = this.#send()));
    }
  }

  drop() {
    this.#sending.abort();
    // If this fails, the server drops it in its own time.
    this.#id?.then((id) => request("DELETE", `/v1/uploads/${id}`)).catch(() => {});
  }
}
