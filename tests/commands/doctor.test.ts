import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { modelsNeeded } from "../../app/speech.ts";
import { project } from "../sidetone.testing.ts";

/** Models that have yet to be fetched are not loaded, which keeps these tests quick. */
const NO_MODELS = { SIDETONE_CACHE: "cache" };

test("a fresh machine with no models and no ffmpeg gets two warnings, and nothing is written", async () => {
  const { sidetone, folder } = project();

  const { code, stdout } = await sidetone(["doctor"], { ...NO_MODELS, PATH: folder });

  expect(stdout).toMatch(/! ffmpeg: It is not on the PATH\. Only `sidetone import` needs it/);
  expect(stdout).toMatch(/! Speech models: \d+ MB have yet to be fetched.*\n {2}The first voice call fetches them/);
  expect(stdout).toContain("0 problems");
  expect(code).toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});

test("a damaged store is a problem", async () => {
  const { sidetone } = project({ "sidetone.db": "This is no database, although it is long enough for a header." });

  const { code, stdout } = await sidetone(["doctor", "--data", "."], NO_MODELS);

  expect(stdout).toMatch(/✗ Data folder: The store in .* is damaged.*\n {2}Restore the folder/);
  expect(code).toBe(1);
});

test("a data folder and a cache that lie under a file are problems", async () => {
  const { sidetone } = project({ file: "" });

  const { code, stdout } = await sidetone(["doctor", "--data", "file/data"], { SIDETONE_CACHE: "file/cache" });

  expect(stdout).toMatch(/✗ Data folder: .*file is a file, not a folder\.\n.*--data/);
  expect(stdout).toMatch(/✗ Speech models: .*file is a file, not a folder\.\n.*SIDETONE_CACHE/);
  expect(code).toBe(1);
});

test("models that are there but do not load are a problem", async () => {
  const { sidetone, path, write } = project();
  for (const { folder, files } of modelsNeeded({})) {
    mkdirSync(path(`cache/models/${folder}`), { recursive: true });
    for (const { name } of files) write(`cache/models/${folder}/${name}`, "damaged");
  }

  const { code, stdout } = await sidetone(["doctor"], NO_MODELS);

  expect(stdout).toMatch(/✗ Speech models: .*\n {2}\w/);
  expect(code).toBe(1);
});

test("dead addresses and a world port in use each get a cure, and no secret is printed", async () => {
  const busy = createServer().listen(0, "127.0.0.1");
  await once(busy, "listening");
  onTestFinished(() => void busy.close());
  const dead = `127.0.0.1:${await freePort()}`;
  const channels = {
    text: { url: "${CHAT_URL}", headers: { Authorization: "Bearer header-secret" } },
    audio: { url: `ws://user:password-secret@${dead}/pcm?key=query-secret` },
    webrtc: { url: `http://user:password-secret@127.0.0.1:${busy.address().port}/offer?key=query-secret` },
  };
  const { sidetone } = project({ "agent.yaml": { name: "a", channels, world: { listen: `${busy.address().port}` } } });

  const env = { ...NO_MODELS, CHAT_URL: `http://${dead}/path-secret` };
  const { code, stdout, stderr } = await sidetone(["doctor", "--agent", "agent.yaml"], env);

  expect(stdout).toMatch(/✗ Channel text: Nothing listens at \$\{CHAT_URL\}\.\n {2}Start the agent/);
  expect(stdout).toContain("✗ Channel audio: Nothing listens");
  expect(stdout).toContain("✓ Channel webrtc: http://***");
  expect(stdout).toMatch(/✗ World: .*the port is in use\.\n {2}Stop what is using it/);
  expect(stdout + stderr).not.toContain("secret");
  expect(code).toBe(1);
});

test("a web phone's URL that is no WebSocket, and an answering channel that could not work, are problems", async () => {
  const web = createHttpServer((_request, response) => response.end()).listen(0, "127.0.0.1");
  await once(web, "listening");
  onTestFinished(() => web.close().closeAllConnections());
  const [at, dead] = [`127.0.0.1:${web.address().port}`, `127.0.0.1:${await freePort()}`];
  const answering = { protocol: "sip-answer", url: `http://${at}/calls` };
  const channels = {
    phone: { protocol: "web-phone", url: `ws://${at}`, uri: "sip:a@127.0.0.1" },
    fine: answering,
    taken: { ...answering, transport: "tcp", listen: at },
    unregistered: { ...answering, register: `sip:1001@${dead};transport=tcp` },
  };
  const { stdout } = await project({ "agent.yaml": { name: "a", channels } }).sidetone(
    ["doctor", "--agent", "agent.yaml"],
    NO_MODELS,
  );

  expect(stdout.match(/. Channel \w+/g)).toEqual([
    "✗ Channel phone",
    "✓ Channel fine",
    "✗ Channel taken",
    "✗ Channel unregistered",
  ]);
});

test("an agent file that is missing is bad input", async () => {
  const { code, stdout, stderr } = await project().sidetone(["doctor", "--agent", "agent.yaml"]);

  expect(stderr).toContain("agent.yaml");
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
});
