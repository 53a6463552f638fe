import { once } from "node:events";
import { createServer } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { ConnectionCut, connectionFailure } from "./failures.ts";
import { httpRequest } from "./request.ts";

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { host: `127.0.0.1:${server.address().port}`, stop };
}

async function failure(host, { scheme = "http", ...options } = {}) {
  const url = `${scheme}://user:hush@${host}/hush?key=hush`;
  const signal = new AbortController().signal;
  const error = await httpRequest({ url, headers: { "x-key": "hush" }, signal, ...options }).catch((thrown) => thrown);
  expect(`${error.message} ${error.hint}`).not.toContain("hush");
  return error;
}

test("credentials in a URL travel as Basic auth", async () => {
  const { host } = await serve((request, response) => response.end(request.headers.authorization));
  const { text } = await httpRequest({ url: `http://ann:p%40ss@${host}/`, signal: new AbortController().signal });
  expect(text).toBe(`Basic ${btoa("ann:p@ss")}`);
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("a body packed with %s is read, and its limit is on the unpacked size", async (encoding, pack) => {
  const answers = ["héllo", Buffer.alloc(MAX_MESSAGE_BYTES + 1)];
  const { host } = await serve((_, response) =>
    response.setHeader("content-encoding", encoding).end(pack(answers.shift())),
  );
  expect((await httpRequest({ url: `http://${host}/`, signal: new AbortController().signal })).text).toBe("héllo");
  expect((await failure(host)).code).toBe("protocol");
});

test.each([
  [302, "unreachable"],
  [401, "unreachable"],
  [403, "unreachable"],
  [404, "unreachable"],
  [405, "unreachable"],
  [429, "rejected"],
  [503, "rejected"],
])("status %i is %s, after one request", async (status, code) => {
  let requests = 0;
  const { host } = await serve((_, response) => {
    requests++;
    response.writeHead(status, { location: "/next" }).end("hush");
  });
  expect(await failure(host)).toMatchObject({ code, message: expect.stringContaining(`HTTP ${status}`) });
  expect(requests).toBe(1);
});

test("a refused connection says that nothing listens", async () => {
  const { host, stop } = await serve(() => {});
  await stop();
  expect(await failure(host)).toMatchObject({ code: "unreachable", message: `Nothing listens at ${host}.` });
});

test("an unknown host is named", () => {
  const error = new TypeError("fetch failed", { cause: { code: "ENOTFOUND" } });
  expect(connectionFailure("https://agent.invalid/x", error).message).toBe("The host agent.invalid is unknown.");
});

test("TLS to a plain port is a TLS failure", async () => {
  const { host } = await serve(() => {});
  expect((await failure(host, { scheme: "https" })).message).toMatch(/^TLS with/);
});

test("an oversized body breaks the protocol", async () => {
  const { host } = await serve((_, response) => response.end(Buffer.alloc(MAX_MESSAGE_BYTES + 1)));
  expect((await failure(host)).code).toBe("protocol");
});

test.each([
  ["before the status", (request) => request.socket.destroy()],
  ["in the body", (request, response) => response.write("half", () => request.socket.destroy())],
])("a connection cut %s can be told apart", async (_, handler) => {
  expect(await failure((await serve(handler)).host)).toBeInstanceOf(ConnectionCut);
});

test("an abort interrupts a request that is waiting", async () => {
  const abort = new AbortController();
  const { host } = await serve(() => abort.abort());
  expect((await failure(host, { signal: abort.signal })).code).toBe("interrupted");
});

test("a header that cannot be sent is named without its value", async () => {
  const { host } = await serve(() => {});
  expect((await failure(host, { headers: { "x-key": "hush\nhush" } })).message).toContain('"x-key"');
});
