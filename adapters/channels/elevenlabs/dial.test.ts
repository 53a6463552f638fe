import { expect, test } from "vitest";
import { joinSamples } from "../../../rig/audio/clip.ts";
import { delivered, first, KEY, quietAgent, textCall } from "../hosted/stand-in.testing.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { CALL, dial, dialWire } from "../servers.testing.ts";
import { decoderOf, encoderOf, formatNamed } from "./format.ts";
import { elevenLabsProtocol as protocol } from "./protocol.ts";
import { listenAsElevenLabs } from "./stand-in.testing.ts";

async function connected(more = {}, formats = {}) {
  const { settings, ends, requests } = await listenAsElevenLabs(quietAgent(), "audio", formats);
  return { ...(await dialWire(protocol, { ...settings, ...more })), end: ends[0], requests };
}

const tool = (type, details) => ({
  type,
  [type]: { tool_name: "get_order", tool_call_id: "t1", event_id: 2, ...details },
});

test("a key buys a signed URL, and the variables carry the call's id", async () => {
  const { end, requests, signals } = await connected({
    variables: { tier: 2 },
    overrides: { agent: { language: "fr" } },
  });
  const url = "/v1/convai/conversation/get-signed-url?agent_id=agent_1";
  expect(requests).toMatchObject([{ method: "GET", url, headers: { "xi-api-key": KEY } }]);
  expect(end.url).toContain("conversation_signature=cvtkn_1");
  expect(signals().join()).not.toContain("cvtkn_1");
  expect(end.received[0]).toEqual({
    type: "conversation_initiation_client_data",
    conversation_config_override: { agent: { language: "fr" } },
    dynamic_variables: { tier: 2, sidetoneCall: CALL.callId, sidetoneFrom: CALL.from },
  });
});

test("a public agent is dialled with no key, and its pings are answered", async () => {
  const { end, requests } = await connected({ apiKey: undefined });
  end.tell("ping", { event_id: 7, ping_ms: null });
  expect(await first(() => end.of("pong"))).toEqual({ type: "pong", event_id: 7 });
  expect([requests, end.url]).toEqual([[], "/v1/convai/conversation?agent_id=agent_1"]);
});

test.each([
  [true, { conversation: { text_only: true } }],
  [false, {}],
])("on text with textOnly %s, the override is %j", async (textOnly, override) => {
  const { settings, ends } = await listenAsElevenLabs(quietAgent(), "text");
  await textCall(protocol, { ...settings, textOnly });
  expect(ends[0].received[0].conversation_config_override).toEqual(override);
});

test.each([
  [3000, "The AI agent you are trying to reach does not exist."],
  [1008, "Override for field 'text_only' is not allowed by config."],
  [1008, "Missing required dynamic variables in first message: {'name'}"],
])("a close with %i, %j, is an error of setup", async (code, reason) => {
  const { settings, ends } = await listenAsElevenLabs({ onCall: () => ends[0].socket.close(code, reason) });
  const message = expect.stringContaining(reason);
  await expect(dial(protocol, settings)).rejects.toMatchObject({ code: "unreachable", message });
});

test("credit that runs out is not a hang-up, though the close is an ordinary one", async () => {
  const { end, ended } = await connected();
  end.send({ type: "error", message: "received 1002 (protocol error) This request exceeds your quota limit." });
  end.socket.close(1000);
  expect(await ended()).toMatchObject({ how: "unreachable" });
});

test("an interruption flushes playout, drops older audio, and corrects the text", async () => {
  const { end, of } = await connected();
  const audio = (event_id) =>
    end.tell("audio", { event_id, audio_base_64: bytesOf(Int16Array.of(event_id)).toString("base64") });
  const original_agent_response = "[cheerfully] It has shipped today.";
  end.tell("agent_response", { agent_response: original_agent_response, event_id: 2 });
  audio(2);
  end.tell("interruption", { event_id: 3 });
  audio(2);
  audio(3);
  end.tell("agent_response_correction", {
    original_agent_response,
    corrected_agent_response: "It has...",
    event_id: 2,
  });
  end.send({ type: "user_transcript", user_transcription_event: { user_transcript: "Wait.", event_id: 3 } });
  await delivered(end);

  expect(of("stream").map(({ samples }) => samples[0])).toEqual([2, 3]);
  expect(of("clear")).toHaveLength(1);
  expect(of("text")).toMatchObject([
    { text: "It has shipped today." },
    { text: "It has...", corrects: "It has shipped today." },
  ]);
  expect(of("transcript")).toMatchObject([{ text: "Wait." }]);
});

test("the world answers a client tool, which is not claimed as well", async () => {
  const { end, of } = await connected();
  end.send(tool("agent_tool_request", { tool_type: "client" }));
  end.send(tool("client_tool_call", { parameters: { id: "A1" } }));
  const asked = await first(() => of("tool-call"));
  asked.answer({ status: 503, result: { error: "down" } });

  expect(asked).toMatchObject({ tool: "get_order", args: '{"id":"A1"}' });
  const reply = { type: "client_tool_result", tool_call_id: "t1", result: '{"error":"down"}', is_error: true };
  expect(await first(() => end.of("client_tool_result"))).toEqual(reply);
  expect(of("tool-claim")).toEqual([]);
});

test("other tools are claims, and end_call hangs up", async () => {
  const { end, of, ended } = await connected();
  const done = { tool_type: "webhook", is_error: false, is_called: true };
  end.send(tool("agent_tool_request", { tool_type: "webhook" }));
  end.send(tool("agent_tool_response_full_payload", { ...done, full_tool_result: '{"late":true}' }));
  end.send(tool("agent_tool_response", { ...done, is_error: true }));
  end.send(tool("mcp_tool_call", { state: "success", parameters: { id: "A1" }, result: [] }));
  end.send(tool("agent_tool_response", { ...done, tool_name: "end_call", tool_type: "system" }));
  (await first(() => of("mark"))).reached();

  expect(await ended()).toMatchObject({ how: "hung-up" });
  expect(of("tool-claim").map(({ claim }) => claim)).toMatchObject([
    { id: "t1", tool: "get_order", stage: "started" },
    { result: { late: true }, stage: "done" },
    { stage: "failed" },
    { args: { id: "A1" }, stage: "done" },
    { tool: "end_call" },
  ]);
});

test("an MCP tool that needs approval is an error of setup", async () => {
  const { end, ended } = await connected();
  end.send(tool("mcp_tool_call", { state: "awaiting_approval", parameters: {} }));
  expect(await ended()).toMatchObject({ how: "unreachable", detail: expect.stringContaining("approval") });
});

test("audio follows the formats that the agent announces", async () => {
  const formats = { user_input_audio_format: "ulaw_8000", agent_output_audio_format: "pcm_24000" };
  const { wire, end, of } = await connected({}, formats);
  wire.pack(new Int16Array(320), 0)();
  end.tell("audio", { event_id: 1, audio_base_64: Buffer.alloc(2 * 480).toString("base64") });
  await delivered(end);
  expect(Buffer.from(end.received[1].user_audio_chunk, "base64")).toEqual(Buffer.alloc(160, 0xff));
  expect(of("stream")[0].samples).toHaveLength(320);
  await expect(connected({}, { agent_output_audio_format: "mp3_44100_128" })).rejects.toMatchObject({
    code: "unreachable",
  });
});

test.each(["pcm_8000", "pcm_22050", "pcm_24000", "pcm_44100", "pcm_48000"])(
  "%s keeps its length and does not click",
  (name) => {
    const format = formatNamed(name);
    const tone = Int16Array.from(
      { length: 16_000 },
      (_, index) => 8000 * Math.sin((2 * Math.PI * 430 * index) / 16_000),
    );
    const { encode } = encoderOf(format, 16_000);
    const frames = Array.from({ length: 50 }, (_, index) => encode(tone.subarray(320 * index, 320 * (index + 1))));
    const bytes = Buffer.concat(frames.map((frame) => Buffer.from(frame, "base64")));
    expect(new SampleReader().read(bytes)).toHaveLength(format.sampleRate);

    const decode = decoderOf(format, 16_000);
    const piece = (_, index) => decode(bytes.toString("base64", 777 * index, 777 * (index + 1)));
    const back = joinSamples(Array.from({ length: Math.ceil(bytes.length / 777) }, piece));
    expect(back).toHaveLength(16_000);
    // Each sample of a pure tone follows from the two before it.
    const turn = 2 * Math.cos((2 * Math.PI * 430) / 16_000);
    const errors = Array.from(back.subarray(400), (sample, index) =>
      Math.abs(sample - turn * back[index + 399] + back[index + 398]),
    );
    expect(Math.max(...errors)).toBeLessThan(50);
  },
);
