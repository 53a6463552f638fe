import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Ear } from "../../../rig/media/ear.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { CALL } from "../servers.testing.ts";
import { Client, STALL_MS } from "./client.ts";
import { openAiRealtimeProtocol as protocol } from "./protocol.ts";
import { StandInSession } from "./session.testing.ts";

const pcm = (lengthMs) => Buffer.alloc(48 * lengthMs, 0x20);
const vad = (more) => ({ session: { audio: { input: { turn_detection: { type: "server_vad", ...more } } } } });

/** A client and a server in virtual time, with the rig's own ear. Nothing is delivered until `flow`. */
async function call(given = {}, rung = "audio") {
  const clock = new VirtualClock();
  const [toServer, toClient, inputs] = [[], [], []];
  const server = new StandInSession((json) => toClient.push(JSON.parse(json)));
  const target = { ...CALL, rung, settings: protocol.settings.parse({ apiKey: "sk-test", ...given }) };
  const client = new Client({ target, clock, send: (event) => toServer.push(event) });
  const ear = new Ear({ sampleRate: 24_000, carrier: "stream" }, clock, clock.nowMs());
  client.inputs.listen((input) => {
    if (input.type === "stream" || input.type === "mark") ear.take(input);
    else inputs.push(input);
    if (input.type === "clear") input.droppedMs = ear.clear();
  });
  const flow = () => {
    while (toServer.length + toClient.length > 0) {
      for (const event of toClient.splice(0)) client.receive(event);
      for (const event of toServer.splice(0)) server.take(event);
    }
  };
  server.open();
  flow();
  const wait = async (ms) => {
    flow();
    await clock.advance(ms);
    ear.read();
  };
  const of = (type) => inputs.filter((input) => input.type === type);
  const conversation = await client.opened(new AbortController().signal);
  const texts = () => of("text").map(({ text }) => text);
  return { server, client, conversation, flow, wait, of, texts, asked: () => server.of("response.create").length };
}

const OK = { status: 200, result: { ok: true } };

test("the agent is asked to greet, unless its app waits for the caller", async () => {
  expect([(await call()).asked(), (await call({ greets: false })).asked()]).toEqual([1, 0]);
});

describe("an interruption", () => {
  test("truncates the answer at what was played, and its unplayed sentences were never said", async () => {
    const { server, flow, wait, of, texts } = await call();
    for (const sentence of ["Good news.", " It has shipped.", " It comes on Friday."]) {
      server.transcript(sentence);
      server.audio(pcm(1000));
    }
    const { item_id } = server.part;
    server.finish();
    await wait(1250);
    server.callerStarts();
    await wait(5000);
    flow();
    expect(server.of("conversation.item.truncate")).toMatchObject([{ item_id, content_index: 0, audio_end_ms: 1250 }]);
    expect(of("clear")).toEqual([{ type: "clear", droppedMs: 1750 }]);
    expect([texts(), server.faults]).toEqual([["Good news.", "It has shipped."], []]);
  });

  test("does not count a wait for late audio as played, and drops what is still on its way", async () => {
    const { server, flow, wait, of } = await call();
    server.audio(pcm(200));
    await wait(900);
    server.audio(pcm(500));
    await wait(100);
    server.callerStarts();
    server.audio(pcm(800));
    server.finish("cancelled", { reason: "turn_detected" });
    server.callerStarts();
    flow();
    expect(server.of("conversation.item.truncate")).toMatchObject([{ audio_end_ms: 300 }]);
    expect(of("clear")).toEqual([{ type: "clear", droppedMs: 400 }]);
  });

  test("truncates to nothing an answer that was queued behind the one playing", async () => {
    const { server, flow, wait } = await call();
    server.audio(pcm(1000));
    server.finish();
    server.begin();
    server.audio(pcm(1000));
    await wait(400);
    server.callerStarts();
    flow();
    expect(server.of("conversation.item.truncate").map((event) => event.audio_end_ms)).toEqual([400, 0]);
  });

  test.each([
    ["after the answer has been played", {}, 1001],
    ["in a session that allows none", vad({ interrupt_response: false }), 100],
  ])("cuts nothing %s", async (_, settings, waitMs) => {
    const { server, flow, wait, of } = await call(settings);
    server.audio(pcm(1000));
    server.finish();
    await wait(waitMs);
    server.callerStarts();
    flow();
    expect([of("clear"), server.of("conversation.item.truncate")]).toEqual([[], []]);
  });

  test("by text on spoken cancels the response before it asks for the next", async () => {
    const { server, conversation, flow, wait } = await call({}, "spoken");
    server.audio(pcm(1000));
    await wait(300);
    conversation.sendText("Stop.");
    flow();
    expect(server.received.slice(2).map(({ type }) => type)).toEqual([
      "response.cancel",
      "conversation.item.truncate",
      "conversation.item.create",
      "response.create",
    ]);
    expect(server.faults).toEqual([]);
  });
});

describe("function calls", () => {
  test("several in one response are each answered once, and one response follows them all", async () => {
    const { server, flow, of, asked } = await call();
    const ids = [server.callFunction("verify", '{"code":"0413"}'), server.callFunction("look_up", "")];
    flow();
    expect(of("tool-call")).toMatchObject([
      { tool: "verify", args: '{"code":"0413"}' },
      { tool: "look_up", args: "{}" },
    ]);
    of("tool-call")[1].answer({ status: 503, result: {} });
    server.finish();
    flow();
    expect(asked()).toBe(1);
    of("tool-call")[0].answer(OK);
    flow();
    expect(server.of("conversation.item.create").map(({ item }) => [item.call_id, item.output])).toEqual([
      [ids[1], '{"error":"HTTP 503"}'],
      [ids[0], '{"ok":true}'],
    ]);
    expect([asked(), of("tool-call").length, server.faults]).toEqual([2, 2, []]);
  });

  test("one that an interruption cut off is not run", async () => {
    const { server, flow, of, asked } = await call();
    server.callFunction("refund", '{"amount":1', "incomplete");
    server.finish("cancelled", { reason: "turn_detected" });
    flow();
    expect([of("tool-call"), asked()]).toEqual([[], 1]);
  });

  test("a result that comes while the caller speaks is left to the server's own next response", async () => {
    const { server, flow, of, asked } = await call();
    server.callFunction("look_up", "{}");
    server.finish();
    server.callerStarts();
    flow();
    of("tool-call")[0].answer(OK);
    flow();
    server.callerStops("Hello?");
    server.begin();
    server.finish();
    flow();
    expect([asked(), of("transcript")]).toEqual([1, [{ type: "transcript", text: "Hello?" }]]);
  });

  test("a request that the server's own response overtakes is made again after it", async () => {
    const { server, flow, of, asked } = await call();
    server.callFunction("look_up", "{}");
    server.finish();
    flow();
    of("tool-call")[0].answer(OK);
    server.begin();
    flow();
    server.finish();
    flow();
    expect([asked(), server.responding, of("ended")]).toEqual([3, true, []]);
  });

  test("in any order of events, no response is asked for during another, and no result goes unanswered", async () => {
    const steps = fc.array(fc.constantFrom("call", "answer", "finish", "start", "stop"), { maxLength: 25 });
    const property = fc.asyncProperty(steps, async (names) => {
      const { server, flow, of, conversation } = await call();
      let [answered, speaking, seen] = [0, false, 0];
      server.onResponse = () => (seen = answered);
      const act = {
        call: () => server.responding && server.callFunction("tool", "{}"),
        answer: () => of("tool-call")[answered] && of("tool-call")[answered++].answer(OK),
        finish: () => server.responding && server.finish(),
        start() {
          speaking = true;
          server.callerStarts();
          if (server.responding) server.finish("cancelled");
        },
        stop() {
          if (!speaking) return;
          speaking = false;
          server.callerStops("Yes.");
          server.begin();
        },
      };
      for (const name of [...names, "stop", ...names.map(() => "answer"), "finish", "finish"]) {
        act[name]();
        flow();
      }
      expect([server.faults, seen, conversation.busy]).toEqual([[], of("tool-call").length, false]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test("the app's hang-up function ends the call once the farewell has been played", async () => {
    const { server, wait, of, texts, asked } = await call({ hangUpTool: "end_call" });
    server.transcript("Goodbye.");
    server.audio(pcm(1000));
    server.callFunction("end_call", "{}");
    server.finish();
    await wait(900);
    expect(of("ended")).toEqual([]);
    await wait(200);
    expect([of("ended")[0].how, texts(), of("tool-call"), asked()]).toEqual(["hung-up", ["Goodbye."], [], 1]);
  });

  test("a tool that the server runs over MCP is a claim, and a response follows it", async () => {
    const { server, flow, of, asked } = await call();
    const item = { type: "mcp_call", id: "m1", name: "look_up", server_label: "shop", arguments: '{"n":1}' };
    server.emit({ type: "response.output_item.added", item });
    server.finish();
    flow();
    expect(asked()).toBe(1);
    server.emit({ type: "response.output_item.done", item: { ...item, output: "shipped" } });
    flow();
    expect(of("tool-claim")[1].claim).toEqual({
      id: "m1",
      tool: "look_up",
      args: { n: 1 },
      result: "shipped",
      stage: "done",
    });
    expect([asked(), of("tool-call")]).toEqual([2, []]);
  });
});

test("where the app asks for each response itself, so does the rig", async () => {
  const { server, flow, asked } = await call({ greets: false, ...vad({ create_response: false }) });
  server.callerStarts();
  server.callerStops("Hello.");
  flow();
  expect(asked()).toBe(1);
});

test.each([
  [{ type: "tokens", code: "rate_limit_exceeded" }, "rig-fault"],
  [{ type: "insufficient_quota", code: "insufficient_quota" }, "unreachable"],
  [{ type: "invalid_request_error", code: "prompt_variable_missing" }, "unreachable"],
  [{ type: "server_error" }, "rig-fault"],
])("a response that fails with %j is noted, and ends the call as %s", async (error, how) => {
  const { server, flow, of } = await call();
  server.finish("failed", { error });
  flow();
  expect(of("signal").at(-1).summary).toContain(error.code ?? error.type);
  expect(of("ended")[0]?.how).toBe(how);
});

describe("a server that falls silent", () => {
  test("in the middle of a response has stalled, which is not the agent's fault", async () => {
    const { server, wait, of } = await call();
    await wait(STALL_MS - 1);
    server.audio(pcm(100));
    await wait(STALL_MS - 1);
    expect(of("ended")).toEqual([]);
    await wait(1);
    expect(of("ended")).toMatchObject([{ how: "rig-fault", detail: expect.stringContaining("sent nothing") }]);
  });

  test("without beginning the response that was asked for has stalled", async () => {
    const { server, conversation, wait, of } = await call({ greets: false }, "text");
    server.take = () => {};
    conversation.sendText("Hello?");
    await wait(STALL_MS);
    expect(of("ended")).toMatchObject([{ how: "rig-fault" }]);
  });

  test.each([
    ["between responses", (server) => server.finish()],
    [
      "while it runs an MCP tool",
      (server) => server.emit({ type: "response.output_item.added", item: { type: "mcp_call", id: "m" } }),
    ],
  ])("%s has not", async (_, act) => {
    const { server, wait, of } = await call();
    act(server);
    await wait(2 * STALL_MS);
    expect(of("ended")).toEqual([]);
  });
});

test("an error that costs no answer is noted without its key, and the call goes on", async () => {
  const { server, flow, of } = await call();
  const error = { type: "invalid_request_error", event_id: "conversation.item.truncate-9", message: "For ek_68af29." };
  server.emit({ type: "error", error });
  flow();
  expect(of("signal").at(-1).summary).toMatch(/For \*\*\*\./);
  expect(of("ended")).toEqual([]);
});

test("events with fields of any shape never break the client", async () => {
  const types = [
    "response.done",
    "response.output_audio.delta",
    "response.output_item.done",
    "error",
    "session.updated",
  ];
  const fields = fc.dictionary(
    fc.constantFrom("response", "delta", "item", "error", "session", "item_id"),
    fc.jsonValue(),
  );
  const { client, of } = await call();
  fc.assert(
    fc.property(fc.constantFrom(...types), fields, (type, rest) => client.receive({ ...rest, type })),
    { seed: 1, numRuns: 300 },
  );
  const remarks = of("signal").filter(({ summary }) => summary.startsWith("A response.done event"));
  expect(remarks).toHaveLength(1);
});
