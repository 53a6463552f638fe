import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bytesOf } from "../../adapters/channels/pcm/samples.ts";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { KEY, standIn } from "../../adapters/speech/hosted/stand-ins.testing.ts";
import { packageRoot } from "../../app/package-root.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { project, troubles } from "../sidetone.testing.ts";

const PROMPT = decodeMonoWav(readFileSync(join(packageRoot, "audio-fixtures/route/pressed.wav")));
const GREETING = "Welcome. Your order?";

/** An agent that plays one recording as it answers, and hangs up once the caller has spoken. */
async function setUp({ hears, speaks = hears, apiKey = KEY, pack = {}, caller = {}, limits = {} }) {
  const calls = [];
  const { host } = await serve({
    onSocket(socket) {
      calls.push(socket);
      socket.send(bytesOf(PROMPT.samples));
      socket.on("message", (data, isAudio) => isAudio && data.some((byte) => byte !== 0) && socket.close(1000));
    },
  });
  const [recogniser, synthesiser] = [await standIn(hears, { hear: async () => GREETING }), await standIn(speaks)];
  const keyed = ({ settings }) => ({ ...settings, ...limits, apiKey: "${SPEECH_KEY}" });
  const files = project({
    "agent.yaml": {
      name: "recorded",
      channels: { audio: { protocol: "pcm", url: `ws://${host}`, sampleRate: PROMPT.sampleRate } },
      speech: { recogniser: keyed(recogniser), synthesiser: keyed(synthesiser) },
    },
    "pack.json": {
      name: "tiny",
      requirements: { greets: { expect: "It greets", general: true, says: "welcome" } },
      scenarios: [{ id: "hello", caller: { script: ["Goodbye."], ...caller } }],
      ...pack,
    },
  });
  const env = { SPEECH_KEY: apiKey, SIDETONE_CACHE: files.path("cache"), SIDETONE_MODELS: files.path("none") };
  const run = async () => {
    const result = await files.run("pack.json", ["--html", "page.html", "--junit", "junit.xml"], env);
    const written = readdirSync(files.folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
    expect([result.stdout, result.stderr, ...written].filter((text) => text.includes(apiKey))).toEqual([]);
    return result;
  };
  return { ...files, env, run, calls, recogniser, synthesiser };
}

test("a call is heard by one service and spoken by another, with no download, and its usage is counted", async () => {
  const { run, path, recogniser, synthesiser } = await setUp({
    hears: "deepgram",
    speaks: "azure",
    caller: { voice: "bm_lewis" },
  });
  const { code, report } = await run();

  expect({ code, troubles: troubles(report) }).toEqual({ code: 0, troubles: [] });
  expect(synthesiser.requests).toContainEqual(expect.objectContaining({ text: "goodbye.", voice: "en-GB-RyanNeural" }));
  expect(readdirSync(path("cache"))).toEqual(["sentences"]);
  expect(report.run.usage).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ job: "recognition", service: "deepgram nova-3", requests: recogniser.requests.length }),
      expect.objectContaining({ job: "synthesis", service: "azure", requests: synthesiser.requests.length, cached: 1 }),
    ]),
  );
});

test.each(["deepgram", "azure"])("a wrong key for %s stops the run before anything is dialled", async (hears) => {
  const { run, calls } = await setUp({ hears, apiKey: "an-old-and-wrong-key" });
  const { code, stderr } = await run();

  expect({ code, calls }).toEqual({ code: 3, calls: [] });
  expect(stderr).toMatch(/HTTP 401[\s\S]*apiKey/);
});

test("a voice that the service lacks stops the run before anything is dialled", async () => {
  const { run, calls } = await setUp({ hears: "azure", caller: { voice: "azure/en-US-NobodyNeural" } });
  const { code, stderr } = await run();

  expect({ code, calls }).toEqual({ code: 3, calls: [] });
  expect(stderr).toContain("Unsupported voice en-US-NobodyNeural");
});

test("a pack in Spanish is refused by the local synthesiser, with nothing fetched or dialled", async () => {
  const { run, calls, read, write, recogniser } = await setUp({ hears: "openai", pack: { language: "es" } });
  const agent = JSON.parse(read("agent.yaml"));
  write("agent.yaml", { ...agent, speech: { recogniser: agent.speech.recogniser } });
  const { code, stderr } = await run();

  expect({ code, calls, requests: recogniser.requests.length }).toEqual({ code: 2, calls: [], requests: 0 });
  expect(stderr).toMatch(/only English[\s\S]*speech\.synthesiser/);
});

test.each([
  ["azure", "drop", /dropped the connection/],
  ["deepgram", 401, /HTTP 401/],
])("when %s fails in a live call with %s, the error is never the agent's", async (hears, fault, reason) => {
  const { run, recogniser } = await setUp({ hears });
  recogniser.hear = async () => {
    recogniser.fault = fault;
    return GREETING;
  };
  const { code, report } = await run();

  expect(code).toBe(3);
  expect(report.calls).toMatchObject([
    { verdict: "error", cause: expect.stringMatching(/rig|setup/), reason: expect.stringMatching(reason) },
  ]);
  expect(report.calls[0].checks.filter(({ outcome }) => outcome === "failed")).toEqual([]);
});

test("a word that could not be listened to again fails no agent", async () => {
  const { run, recogniser } = await setUp({ hears: "openai" });
  recogniser.hear = async () => {
    if (recogniser.requests.length === 2) recogniser.fault = 401;
    return "Yes. Your order?";
  };
  const { code, report } = await run();

  expect(code).toBe(3);
  expect(report.calls).toMatchObject([{ verdict: "error", cause: expect.stringMatching(/rig|setup/) }]);
  expect(report.calls[0].reason).toMatch(/HTTP 401/);
});

test("doctor tries each service, and names the one that fails", async () => {
  const { sidetone, env, synthesiser } = await setUp({ hears: "deepgram", speaks: "openai" });
  synthesiser.fault = 403;
  const { code, stdout } = await sidetone(["doctor", "--agent", "agent.yaml"], env);

  expect(code).toBe(1);
  expect(stdout).toMatch(/✓ Recogniser: deepgram nova-3[\s\S]*✗ Synthesiser: .*HTTP 403.*\n.*synthesiser\.apiKey/);
});
