// The two hosts and the browser, as the tests start them. `./x book-test` builds what they need.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

/** @typedef {{ url: string, stop: () => void }} Host */

export const SITE = new URL("../../../../target/book/", import.meta.url);
export const PHASEBOOK = process.env.PHASEBOOK ?? "phasebook";

/** It has no type for WebAssembly, as some real hosts have none. @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

export function startBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * The static site, in a folder of its host, as an instructor would publish it.
 * @returns {Promise<Host>}
 */
export async function startStatic() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://127.0.0.1").pathname;
    const body = path.startsWith("/course/") && (await readFile(new URL(`.${path.slice("/course".length)}`, SITE)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/course/`, stop: () => server.close().closeAllConnections() };
}

/**
 * @param {string} folder
 * @returns {Promise<Host>}
 */
export async function startServe(folder) {
  const server = spawn(PHASEBOOK, ["serve", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(([status]) => Promise.reject(new Error(`serve ended with ${status}`)));
  const [printed] = await Promise.race([once(server.stdout, "data"), ended]);
  return { url: String(printed).trim(), stop: () => server.kill() };
}
