// The network between a browser and the server, which a test can slow down, stall or break.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

export async function startLink(serverUrl) {
  const link = {
    /** Added to each call of the API, in milliseconds. */
    latency: 0,
    /** The server does these requests, but its answers never arrive. */
    losesAnswers: null,
    /** Every call of the API that has set out, as `METHOD path`, with the size of its body. */
    calls: [],
  };
  let flowing = Promise.resolve();

  async function relay(incoming, outgoing) {
    const { method, url, headers } = incoming;
    const call = `${method} ${url}`;
    const body = await buffer(incoming);
    if (url.startsWith("/v1/")) {
      link.calls.push({ call, bytes: body.length });
      await pause(link.latency);
      await flowing;
    }
    const [answer] = await once(request(serverUrl + url, { method, headers, agent: false }).end(body), "response");
    const content = await buffer(answer);
    if (link.losesAnswers?.test(call)) return outgoing.destroy();
    outgoing.writeHead(answer.statusCode, answer.headers).end(content);
  }

  const proxy = createServer((incoming, outgoing) => relay(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return Object.assign(link, {
    url: `http://127.0.0.1:${proxy.address().port}`,
    /** Holds every call, as a stopped server would, until the function that it gives is called. */
    hang() {
      let resume;
      flowing = new Promise((resolve) => (resume = resolve));
      return resume;
    },
    stop() {
      proxy.close();
      proxy.closeAllConnections();
    },
  });
}
