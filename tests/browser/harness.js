// A server and a browser for the tests, and the checks that every page must pass.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

let lastPress = 0;

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export async function startServer(settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "layterm-browser-"));
  // Under root, Postgres runs as another user, who must be able to reach its folder.
  chmodSync(folder, 0o755);
  const adminKey = randomBytes(24).toString("hex");
  // No test may reach the real publishers.
  const usual = { LAYTERM_ENCODER: "none", LAYTERM_ADMIN_KEY: adminKey, LAYTERM_MIRROR: join(folder, "no-mirror") };
  const env = { ...process.env, ...usual, ...settings };
  delete env.DATABASE_URL;
  const binary = process.env.LAYTERM_BIN ?? inRepository("target/debug/layterm");
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--data-dir", folder], { env });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const exited = once(child, "exit").finally(() => rmSync(folder, { recursive: true, force: true }));
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => line.startsWith("Listening on ") && resolve(line.split(" ")[2]));
    exited.then(() => reject(new Error(`${binary} ended before it listened:\n${log}`)), reject);
  });
  async function send(method, path, body, key) {
    const response = await fetch(url + path, { method, headers: { Authorization: `Bearer ${key}` }, body });
    const text = await response.text();
    assert.ok(response.ok, `${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }
  const api = (path, body, { method = body ? "POST" : "GET", key = adminKey } = {}) =>
    send(method, path, JSON.stringify(body), key);
  const upload = (path, content) => send("POST", path, content, adminKey);
  function stop() {
    child.kill("SIGTERM");
    return exited;
  }
  return { url, adminKey, api, upload, stop };
}

function findProgram(variable, names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(path, `there is no \`${names[0]}\` on PATH; install it, or set ${variable} to a browser's path`);
  return path;
}

export function startBrowser() {
  if (process.env.TEST_BROWSER !== "firefox")
    return chromium.launch({
      executablePath: findProgram("CHROMIUM", ["chromium"]),
      args: ["--disable-gpu", "--disable-quic"],
    });
  // This channel drives a stock Firefox, over WebDriver BiDi. Playwright 1.65 needs a command that Firefox ESR lacks.
  return firefox.launch({ channel: "moz-firefox", executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]) });
}

/** A page with cookies of its own. Errors, policy violations and alerts are added to `faults`. */
export async function openPage(browser, faults) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`violated ${event.violatedDirective}`)),
  );
  page.on("console", (message) => {
    // A 401 from /v1/session is how a page learns that nobody is signed in.
    const isSignedOut = message.location().url.endsWith("/v1/session") && message.text().includes("401");
    if (message.type() === "error" && !isSignedOut) faults.push(`${message.text()} at ${message.location().url}`);
  });
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => {
    faults.push(`${dialog.type()}: ${dialog.message()}`);
    return dialog.dismiss();
  });
  return page;
}

export const settled = (page) =>
  page.waitForFunction(() => document.querySelector("main") && !document.querySelector(".loading, .updating"));

export const see = (page, text) => page.getByText(text).first().waitFor();

export async function press(page, name) {
  // Two clicks in one place within this time would be a double tap.
  await pause(Math.max(0, lastPress + 350 - performance.now()));
  await page.getByRole("button", { name, exact: true }).click();
  lastPress = performance.now();
}

/** The second click is dispatched with its count, since on a busy machine a real one may come too late to be counted. */
export async function doubleClick(button, meanwhile) {
  await button.click();
  await meanwhile();
  await button.dispatchEvent("click", { detail: 2 });
}

export async function signIn(page, key) {
  await page.getByLabel("Key", { exact: true }).fill(key);
  await press(page, "Sign in");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  await settled(page);
}

export async function visit(page, name) {
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
  await page.getByRole("heading", { level: 1, name }).waitFor();
  await settled(page);
}

/** Checks what is on screen, wide in the light theme and narrow in the dark one. */
export async function checkAccessible(page) {
  await settled(page);
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [390, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    // Firefox cannot be told to prefer a scheme. The pages' colours follow this property.
    await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), colorScheme);
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const where = `${await page.title()} at ${width} px`;
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${where}: ${id} in ${nodes[0].html}`),
      [],
    );
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `${where} scrolls sideways`,
    );
  }
}
