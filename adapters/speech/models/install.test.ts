import { createHash } from "node:crypto";
import { once } from "node:events";
import { appendFile, mkdir, readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { scratchFolder } from "../scratch.testing.ts";
import { DOWNLOAD_ATTEMPTS, STALL_MS } from "./download.ts";
import { install } from "./install.ts";

const BODY = "the weights";
const FILE = {
  name: "model.bin",
  from: { repository: "maker/model", path: "weights.bin" },
  bytes: BODY.length,
  sha256: createHash("sha256").update(BODY).digest("hex"),
  convert: (path) => appendFile(path, ", converted"),
};
const whole = (response) => response.end(BODY);
const status = (code) => (response) => response.writeHead(code).end();

/** A hub that gives these answers in turn, and then repeats the last. */
async function setUp(...answers) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    (answers[requests.length - 1] ?? answers.at(-1))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const cacheFolder = await scratchFolder();
  const folder = join(cacheFolder, "models/m");
  const time = new VirtualClock();
  // Pauses between attempts pass at once. A stall happens only when the test moves time.
  const clock = {
    nowMs: () => time.nowMs(),
    at: (atMs, action) => (atMs - time.nowMs() < STALL_MS ? systemClock.at(0, action) : time.at(atMs, action)),
  };
  const closing = new AbortController();
  const progress = [];
  const env = { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` };
  const options = { cacheFolder, env, clock, signal: closing.signal, onProgress: (step) => progress.push(step) };
  const run = (file = FILE) => install({ label: "Model", folder: "m", files: [file] }, options);
  const installed = () => readFile(join(folder, FILE.name), "utf8");
  return { run, installed, requests, progress, folder, time, closing, env };
}

test("a model is downloaded and converted once, with progress", async () => {
  const { run, installed, requests, progress } = await setUp(whole);
  await run();
  await run();

  expect(await installed()).toBe("the weights, converted");
  expect(requests).toEqual(["/maker/model/resolve/main/weights.bin"]);
  expect(progress[0]).toEqual({ label: "Model", doneBytes: 0, totalBytes: BODY.length });
  expect(progress.filter((step) => step.doneBytes === step.totalBytes)).toEqual([progress.at(-1)]);
});

test("installs at the same time leave one whole file", async () => {
  const { run, installed, folder } = await setUp(whole);
  await Promise.all([run(), run(), run()]);

  expect(await installed()).toBe("the weights, converted");
  expect(await readdir(folder)).toEqual([FILE.name]);
});

test("a busy hub and a short body are tried again", async () => {
  const { run, installed } = await setUp(status(503), (response) => response.end("the"), whole);
  await run();

  expect(await installed()).toBe("the weights, converted");
});

test("a stalled download is given up and tried again", async () => {
  const { run, installed, progress, time } = await setUp((response) => response.write("the"), whole);
  const running = run();
  await expect.poll(() => progress.at(-1)?.doneBytes, { timeout: 30_000 }).toBe(3);
  await time.advance(STALL_MS);
  await running;

  expect(await installed()).toBe("the weights, converted");
});

test.each([
  ["a changed file", (response) => response.end("the weighty"), /not the file/, 1],
  ["an oversized file", (response) => response.end(BODY.repeat(2)), /larger than/, 1],
  ["a missing file", status(404), /HTTP 404/, 1],
  ["a hub that keeps failing", status(500), /HTTP 500/, DOWNLOAD_ATTEMPTS],
  ["a connection that keeps dropping", (response) => response.destroy(), /Could not download/, DOWNLOAD_ATTEMPTS],
])("%s is an error with a cure, and leaves nothing", async (_, answer, message, attempts) => {
  const { run, requests, folder } = await setUp(answer);

  await expect(run()).rejects.toMatchObject({
    code: "speech",
    message: expect.stringMatching(message),
    hint: expect.stringContaining("SIDETONE_MODELS"),
  });
  expect(requests).toHaveLength(attempts);
  expect(await readdir(folder)).toEqual([]);
});

test("closing ends a download", async () => {
  const { run, closing, folder } = await setUp(() => closing.abort());

  await expect(run()).rejects.toMatchObject({ code: "interrupted" });
  expect(await readdir(folder)).toEqual([]);
});

test("a named folder takes the hub's place", async () => {
  const { run, installed, requests, env } = await setUp(whole);
  env.SIDETONE_MODELS = await scratchFolder();
  await expect(run()).rejects.toThrow(/weights.bin is missing/);
  await mkdir(join(env.SIDETONE_MODELS, "maker/model"), { recursive: true });
  await writeFile(join(env.SIDETONE_MODELS, "maker/model/weights.bin"), BODY, { mode: 0o444 });
  await run();

  expect(await installed()).toBe("the weights, converted");
  expect(requests).toEqual([]);
});

test("an old draft is removed, and a recent one is left to its writer", async () => {
  const { run, folder } = await setUp(whole);
  await mkdir(folder, { recursive: true });
  for (const name of ["old.part", "recent.part"]) await writeFile(join(folder, name), "");
  await utimes(join(folder, "old.part"), 0, 0);
  await run();

  expect((await readdir(folder)).sort()).toEqual([FILE.name, "recent.part"]);
});

test("without npm, the error names the command to try", async () => {
  const { run, env } = await setUp(whole);
  env.PATH = await scratchFolder();

  await expect(run({ ...FILE, from: { npm: "./voices", path: "voices.tgz" } })).rejects.toMatchObject({
    code: "speech",
    hint: expect.stringContaining("npm pack ./voices"),
  });
});
