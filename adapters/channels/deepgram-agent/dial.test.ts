import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DeepgramClient } from "@deepgram/sdk";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../rig/inputs/inputs.testing.ts";
import { delivered, first, KEY, quietAgent, textCall } from "../hosted/stand-in.testing.ts";
import { CALL, dial, dialWire, problemsWith, until } from "../servers.testing.ts";
import { deepgramAgentProtocol as protocol } from "./protocol.ts";
import { listenAsDeepgram, SETTINGS } from "./stand-in.testing.ts";

const FORMAT = { encoding: "linear16", sample_rate: 16_000 };
const LOOKUP = { id: "f1", name: "get_order", arguments: '{"id":"A1"}', client_side: true };

async function connected(more = {}, rung = "audio") {
  const { settings, ends } = await listenAsDeepgram(quietAgent(), rung);
  return { ...(await dialWire(protocol, { ...settings, ...more }, { rung })), end: ends[0] };
}

function fileOf(text) {
  const path = join(scratchFolder(), "settings.json");
  writeFileSync(path, text);
  return path;
}

test("Deepgram's own client and the rig send the stand-in the same", async () => {
  const { settings, ends } = await listenAsDeepgram(quietAgent());
  const client = new DeepgramClient({ apiKey: KEY, baseUrl: `http://${new URL(settings.url).host}` });
  const socket = await client.agent.v1.connect({ shouldReconnect: () => false });
  onTestFinished(() => socket.close());
  const types = [];
  socket.on("message", ({ type }) => types.push(type));
  socket.connect();
  await until(() => expect(types).toEqual(["Welcome"]));
  socket.sendSettings({
    type: "Settings",
    audio: { input: FORMAT, output: { ...FORMAT, container: "none" } },
    ...SETTINGS,
  });
  await until(() => expect(types).toEqual(["Welcome", "SettingsApplied"]));
  socket.sendKeepAlive({ type: "KeepAlive" });
  socket.sendInjectUserMessage({ type: "InjectUserMessage", content: "Hi" });
  await until(() => expect(ends[0].received).toHaveLength(3));

  const { wire } = await dialWire(protocol, settings, { rung: "spoken" });
  wire.sendText("Hi");
  await until(() => expect(ends[1].received).toEqual(ends[0].received));
  expect(ends[1].headers.authorization).toBe(ends[0].headers.authorization);
});

test("a file's Settings go as they are, but for the audio and the call's id on a function's endpoint", async () => {
  const endpoint = { url: "https://shop.example/order", method: "post", headers: { authorization: "Basic x" } };
  const agentWith = (own) => ({
    greeting: "Hi",
    think: [{ functions: [{ name: "a", endpoint: own }, { name: "b" }] }],
  });
  const message = { tags: ["shop"], audio: { input: { encoding: "mulaw" } }, agent: agentWith(endpoint) };
  const settingsFile = fileOf(`\uFEFF${JSON.stringify(message, null, 2).replaceAll("\n", "\r\n")}`);
  const { end } = await connected({ settings: undefined, settingsFile });

  const headers = { ...endpoint.headers, "X-Sidetone-Call": CALL.callId, "X-Sidetone-From": CALL.from };
  const audio = { input: FORMAT, output: { ...FORMAT, container: "none" } };
  expect(end.received).toEqual([
    { type: "Settings", tags: ["shop"], audio, agent: agentWith({ ...endpoint, headers }) },
  ]);
});

test("Settings that are absent, unreadable or given twice are refused before any call", () => {
  const problems = (more) => problemsWith(protocol, { apiKey: KEY, ...more }).join();
  expect(problems({})).toContain("one of settingsFile and settings");
  expect(problems({ settings: SETTINGS, settingsFile: fileOf('{"agent":"id"}') })).toContain("one of");
  expect(problems({ settings: SETTINGS.agent })).toContain("with agent at its top");
  expect(problems({ settingsFile: fileOf("{agent:") })).toContain("not JSON");
  expect(problems({ settingsFile: scratchFolder() })).toContain("not a file");
  expect(problems({ settingsFile: join(scratchFolder(), "absent.json") })).toContain("no file");
});

test("Settings that Deepgram refuses are an error of setup", async () => {
  const onCall = () => ends[0].send({ type: "Error", code: "INVALID_SETTINGS", description: "No such model." });
  const { settings, ends } = await listenAsDeepgram({ onCall });
  const message = expect.stringContaining("No such model.");
  await expect(dial(protocol, settings)).rejects.toMatchObject({ code: "unreachable", message });
});

test("its texts are evidence, and the caller's speech flushes playout", async () => {
  const { end, of, signals } = await connected();
  end.send({ type: "ConversationText", role: "assistant", content: "Hello." });
  end.send({ type: "UserStartedSpeaking" });
  end.send({ type: "ConversationText", role: "user", content: "My order?" });
  end.send({ type: "Warning", code: "SLOW_THINK_REQUEST", description: "Slow." });
  await delivered(end);
  expect([of("text"), of("clear"), of("transcript")]).toMatchObject([
    [{ text: "Hello." }],
    [{}],
    [{ text: "My order?" }],
  ]);
  expect(signals().at(-1)).toContain("SLOW_THINK_REQUEST");
});

test("the world answers a client's function unless it is cancelled, and the server's is a claim", async () => {
  const { end, of } = await connected();
  const functions = [LOOKUP, { ...LOOKUP, id: "f2" }, { ...LOOKUP, id: "f3", client_side: false }];
  end.send({ type: "FunctionCallRequest", functions });
  end.send({ type: "FunctionCallCancelled", functions: [{ id: "f2", name: "get_order" }] });
  for (const id of ["f1", "f3"])
    end.send({ type: "FunctionCallResponse", id, name: "get_order", content: '{"late":true}' });
  await delivered(end);
  expect(of("tool-call")).toMatchObject(Array(2).fill({ tool: "get_order", args: '{"id":"A1"}' }));
  for (const { answer } of of("tool-call")) answer({ status: 200, result: { shipped: true } });
  await delivered(end);

  const content = '{"shipped":true}';
  expect(end.of("FunctionCallResponse")).toEqual([
    { type: "FunctionCallResponse", id: "f1", name: "get_order", content },
  ]);
  expect(of("tool-claim").map(({ claim }) => claim)).toEqual([
    { id: "f3", tool: "get_order", args: { id: "A1" }, stage: "started" },
    { id: "f3", tool: "get_order", result: { late: true }, stage: "done" },
  ]);
});

test("on text, an answer lasts until its audio is done", async () => {
  const { settings, ends } = await listenAsDeepgram(quietAgent(), "text");
  const { say, clock, answers } = await textCall(protocol, settings);
  const [end] = ends;
  await say("My order?");
  for (const content of ["It shipped.", "It comes on Friday."]) {
    end.send({ type: "ConversationText", role: "assistant", content });
    end.socket.send(Buffer.alloc(640));
    await delivered(end);
    await clock.advance(2000);
  }
  end.send({ type: "AgentAudioDone" });
  await delivered(end);
  await clock.advance(100);
  expect(await first(answers)).toBe("It shipped. It comes on Friday.");
});

test("typed words that Deepgram refuses are no fault of the agent's", async () => {
  const { end, ended } = await connected({}, "spoken");
  end.send({ type: "InjectionRefused", message: "The agent is speaking." });
  expect(await ended()).toMatchObject({ how: "rig-fault" });
});
