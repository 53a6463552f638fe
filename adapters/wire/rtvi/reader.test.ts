import fc from "fast-check";
import { expect, test } from "vitest";
import { RtviReader } from "./reader.ts";

function bot() {
  const [inputs, notes] = [[], []];
  const reader = new RtviReader({ post: (input) => inputs.push(input), note: (summary) => notes.push(summary) });
  const tell = (type, data) => reader.read({ label: "rtvi-ai", type, data });
  const output = (spoken_status, segment_id, text) =>
    tell("bot-output", { text, segment_id, spoken_status, will_be_spoken: true });
  const texts = (type = "text") => inputs.filter((input) => input.type === type).map(({ text }) => text);
  return { reader, tell, output, texts, inputs, notes, claims: () => inputs.map(({ claim }) => claim) };
}

function announcing(...sentences) {
  const far = bot();
  for (const [id, text] of sentences.entries()) far.output("new", id, text);
  return far;
}

test("a sentence that was announced ahead, and dropped by an interruption, is not among the bot's words", () => {
  const { output, tell, texts } = announcing("Good news.", "It has shipped.", "It comes on Friday.");
  expect(texts()).toEqual(["Good news."]);
  output("completed", 0, "Good news.");
  output("in-progress", 1, "It has shipped.");
  tell("bot-interrupted");
  tell("bot-stopped-speaking");
  output("new", 3, "Yes?");
  expect(texts()).toEqual(["Good news.", "It has shipped.", "Yes?"]);
});

test("sentences that nothing interrupted were meant, even if their sound never came", () => {
  const stopped = announcing("One.", "Two.");
  stopped.tell("bot-stopped-speaking");
  const left = announcing("One.", "Two.");
  left.reader.finish();
  for (const { texts } of [stopped, left]) expect(texts()).toEqual(["One.", "Two."]);
});

test("a sentence that finishes under another id still lets the next begin", () => {
  const { output, texts } = announcing("One.", "Two.");
  output("completed", 9, "One. ");
  expect(texts()).toEqual(["One.", "Two."]);
});

test("a bot that only reports what it has said gives that", () => {
  const [speechToSpeech, older] = [bot(), bot()];
  speechToSpeech.output("completed", 1, "Hello.");
  for (const spoken of [false, true]) older.tell("bot-output", { text: "Hello.", spoken, aggregated_by: "sentence" });
  for (const { texts } of [speechToSpeech, older]) expect(texts()).toEqual(["Hello."]);
});

test("a transcript that comes under both its names is kept once, and typed text is no transcript", () => {
  const { tell, texts } = bot();
  tell("user-input", { text: "Typed.", final: true, input_type: "chat" });
  for (const text of ["Yes.", "Yes."]) {
    tell("user-input", { text, final: true, input_type: "transcription" });
    tell("user-transcription", { text, final: true });
  }
  expect(texts("transcript")).toEqual(["Yes.", "Yes."]);
});

test("a tool's claims hold what the bot gave, and nothing that it withheld", () => {
  const { tell, claims } = bot();
  tell("llm-function-call-started", { function_name: "verify" });
  tell("llm-function-call-in-progress", { tool_call_id: "a", function_name: "verify", arguments: { code: "0413" } });
  tell("llm-function-call-stopped", {
    tool_call_id: "a",
    function_name: "verify",
    cancelled: false,
    result: { ok: 1 },
  });
  tell("llm-function-call-in-progress", { tool_call_id: "b" });
  tell("llm-function-call-stopped", { tool_call_id: "b", cancelled: true, function_name: null, result: null });
  tell("llm-function-call", { tool_call_id: "c", function_name: "look_up", args: {} });
  expect(claims()).toStrictEqual([
    { id: "a", tool: "verify", args: { code: "0413" }, stage: "started" },
    { id: "a", tool: "verify", result: { ok: 1 }, stage: "done" },
    { id: "b", stage: "started" },
    { id: "b", stage: "cancelled" },
    { id: "c", tool: "look_up", args: {}, stage: "started" },
  ]);
});

test("an error goes on the timeline, and a fatal one is a lost call", () => {
  const { tell, notes, inputs } = bot();
  tell("error", { error: "TTS timed out", fatal: false });
  expect([notes, inputs]).toEqual([[expect.stringContaining("TTS timed out")], []]);
  tell("error", { error: "LLM is down", fatal: true });
  expect(inputs).toEqual([{ type: "ended", how: "lost", detail: expect.stringContaining("LLM is down") }]);
});

test("in any order of messages, no sentence is given twice or out of turn", () => {
  const step = fc.tuple(
    fc.constantFrom("new", "in-progress", "completed", "bot-interrupted", "bot-stopped-speaking"),
    fc.nat(8),
  );
  const property = fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
    const { tell, output, texts } = announcing("0");
    let last = 0;
    for (const [kind, id] of steps) {
      if (kind === "new") output(kind, ++last, String(last));
      else if (kind.startsWith("bot-")) tell(kind);
      else output(kind, id, String(id));
    }
    expect(texts()).toEqual([...new Set(texts())].sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1 });
});

test("data of any shape is taken without a fault, and other messages are left to the transport", () => {
  const types = fc.constantFrom("bot-output", "user-input", "llm-function-call-stopped", "error", "metrics");
  fc.assert(
    fc.property(types, fc.jsonValue(), (type, data) => bot().tell(type, data)),
    { seed: 1 },
  );
  expect(bot().reader.read({ event: "media" })).toBe(false);
});
