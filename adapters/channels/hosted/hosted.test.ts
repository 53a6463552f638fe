import { describe, expect, test } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { deepgramAgentProtocol } from "../deepgram-agent/protocol.ts";
import { listenAsDeepgram } from "../deepgram-agent/stand-in.testing.ts";
import { elevenLabsProtocol } from "../elevenlabs/protocol.ts";
import { listenAsElevenLabs } from "../elevenlabs/stand-in.testing.ts";
import { dial, dialWire, serve, until } from "../servers.testing.ts";
import { vapiProtocol } from "../vapi/protocol.ts";
import { listenAsVapi } from "../vapi/stand-in.testing.ts";
import { isOwn } from "./api.ts";
import { quoted } from "./blame.ts";
import { first, JSON_HEADERS, KEY, quietAgent, wait } from "./stand-in.testing.ts";

const PLATFORMS = [
  { name: "deepgram-agent", protocol: deepgramAgentProtocol, listenAs: listenAsDeepgram },
  { name: "elevenlabs", protocol: elevenLabsProtocol, listenAs: listenAsElevenLabs },
  { name: "vapi", protocol: vapiProtocol, listenAs: listenAsVapi },
];

describe.each(PLATFORMS)("$name", ({ protocol, listenAs }) => {
  describe.each(protocol.rungs)("on %s", (rung) => {
    const listen = async (agent) => {
      const standIn = await listenAs(agent, rung);
      return { ...standIn, settings: { ...standIn.settings, settle: "10ms" } };
    };
    keepsTheContract({ protocol, rung, listen, refusalIs: "provider" });
  });

  /** The channel's settings, for a server that only does this. */
  async function behind(onRequest) {
    const [{ settings }, server] = [await listenAs(quietAgent()), await serve({ onRequest })];
    return { ...server, settings: { ...settings, url: settings.url.replace(/127[\d.:]+/, server.host) } };
  }

  async function connected() {
    const { settings, ends } = await listenAs(quietAgent());
    return { ...(await dialWire(protocol, settings)), end: await first(() => ends) };
  }

  test.each([
    [401, "unreachable", /apiKey/],
    [404, "unreachable", /apiKey/],
    [402, "unreachable", /credit/],
    [429, "provider", /--concurrency/],
    [503, "provider", /status page/],
  ])("HTTP %i is %s", async (status, code, hint) => {
    const body = JSON.stringify({ message: `Refused the key ${KEY}` });
    const { settings } = await behind((_, response) => response.writeHead(status, JSON_HEADERS).end(body));
    const error = await dial(protocol, settings).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, hint: expect.stringMatching(hint) });
    expect(error.message).toContain(`HTTP ${status}`);
    expect(error.message).not.toContain(KEY);
  });

  test.each([429, 503])("the wait that HTTP %i asks for is passed on", async (status) => {
    const { settings } = await behind((_, response) =>
      response.writeHead(status, { ...JSON_HEADERS, "Retry-After": "7" }).end(),
    );
    await expect(dial(protocol, settings)).rejects.toMatchObject({ code: "provider", retryAfterMs: 7000 });
  });

  test("a platform that stalls is given up on, and its connection is closed", async () => {
    const [{ settings, requests, connections }, clock] = [await behind(() => {}), new VirtualClock()];
    const failure = dial(protocol, settings, { clock }).catch((thrown) => thrown);
    await first(() => requests);
    const [held] = connections;
    await clock.advance(CONNECT_TIMEOUT_MS);
    expect(await failure).toMatchObject({ code: "provider", message: expect.stringContaining("did not answer") });
    await until(() => expect(held.destroyed).toBe(true));
  });

  test("a drop in mid-call is not the agent's", async () => {
    const { end, ended } = await connected();
    end.socket.terminate();
    expect(await ended()).toMatchObject({ how: "rig-fault" });
  });

  test("a stall in mid-call is not the agent's, and a silent agent is no stall", async () => {
    const [{ settings, ends }, clock] = [await listenAs(quietAgent()), new VirtualClock()];
    const { of } = await dialWire(protocol, settings, { clock });
    const end = await first(() => ends);
    await wait(clock, end, 20_000);
    expect(of("ended")).toEqual([]);
    end.socket.pause();
    await clock.advance(8000);
    expect(of("ended")).toMatchObject([{ how: "rig-fault", detail: expect.stringContaining("stalled") }]);
    end.socket.resume();
  });

  test.each([
    ["pipeline-error-openai-llm-failed", "rig-fault"],
    ["pipeline-error-custom-llm-llm-failed", "lost"],
    ["This request exceeds your quota limit.", "unreachable"],
    ["call.start.error-subscription-insufficient-credits", "unreachable"],
    ["call.start.error-subscription-concurrency-limit-reached", "rig-fault"],
  ])("a call that the platform ends with %j is %s", async (reason, how) => {
    const { end, ended } = await connected();
    end.fail(reason);
    expect(await ended()).toMatchObject({ how, detail: expect.stringContaining(reason) });
  });

  test("a goodbye that is still queued is played before the call ends", async () => {
    const { end, of } = await connected();
    end.socket.close(1000);
    const mark = await first(() => of("mark"));
    expect(of("ended")).toEqual([]);
    mark.reached();
    expect(of("ended")).toMatchObject([{ how: "hung-up" }]);
  });

  test("a caller who only types keeps the call alive", async () => {
    const [{ settings, ends }, clock] = [await listenAs(quietAgent(), "spoken"), new VirtualClock()];
    await dialWire(protocol, settings, { rung: "spoken", clock });
    const end = await first(() => ends);
    await wait(clock, end, 9000);
    const keepsAlive = (message) =>
      message.type === "KeepAlive" || message.user_audio_chunk || Buffer.isBuffer(message);
    await until(() => expect(end.received.filter(keepsAlive).length).toBeGreaterThanOrEqual(3));
  });
});

test.each([
  ["wss://phone-call-websocket.aws-us-west-2-backend-production1.vapi.ai/1/transport", "https://api.vapi.ai", true],
  ["ws://127.0.0.1:2/1", "http://127.0.0.1:1", true],
  ["ws://api.vapi.ai/1", "https://api.vapi.ai", false],
  ["wss://notvapi.ai/1", "https://api.vapi.ai", false],
  ["wss://api.vapi.ai/1", "http://127.0.0.1:1", false],
])("whether %s is of the platform at %s: %s", (named, base, own) => {
  expect(isOwn(named, base, "vapi.ai")).toBe(own);
});

test("a platform's words are quoted without keys or URLs", () => {
  const reason = `Bad header "Bearer abc" for https://x.example/?sig=1 and ${KEY}`;
  expect(quoted(reason)).toBe('“Bad header "*** for *** and ***”');
});

test.each([
  [
    deepgramAgentProtocol.name,
    deepgramAgentProtocol,
    listenAsDeepgram,
    { type: "Warning", code: "THINK_REQUEST_FAILED", description: "The provider answered 503" },
  ],
  [
    elevenLabsProtocol.name,
    elevenLabsProtocol,
    listenAsElevenLabs,
    { type: "error", message: "The model answered 503" },
  ],
])(
  "silence after %s reports a failure is not the agent's, unless it has since spoken",
  async (_, protocol, listenAs, failure) => {
    const [{ settings, ends }, clock] = [await listenAs(quietAgent()), new VirtualClock()];
    const { of } = await dialWire(protocol, settings, { clock });
    const end = await first(() => ends);
    const audio = Buffer.alloc(6400, 1);
    end.send(failure);
    if (failure.type === "Warning") end.socket.send(audio);
    else end.send({ type: "audio", audio_event: { audio_base_64: audio.toString("base64"), event_id: 1 } });
    await wait(clock, end, 10_000);
    expect(of("ended")).toEqual([]);
    end.send(failure);
    await wait(clock, end, 5000);
    await clock.advance(3000);
    expect(of("ended")).toMatchObject([{ how: "rig-fault", detail: expect.stringContaining("503") }]);
  },
);
