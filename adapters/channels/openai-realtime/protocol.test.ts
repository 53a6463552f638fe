import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { problemsWith } from "../servers.testing.ts";
import { openAiRealtimeProtocol as protocol } from "./protocol.ts";
import { endpointOf, modelOf, sessionFor } from "./session.ts";

function fileOf(content, name = "session.json") {
  const folder = mkdtempSync(join(tmpdir(), "sidetone-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const parse = (settings) => protocol.settings.parse({ apiKey: "sk-test", ...settings });
const SESSION = { instructions: "Be brief.", max_output_tokens: 99 };

test.each([
  ["by itself", JSON.stringify(SESSION)],
  ["with a BOM and CRLF", `\uFEFF${JSON.stringify(SESSION, null, 2).replaceAll("\n", "\r\n")}`],
  ["in a session.update", JSON.stringify({ type: "session.update", session: SESSION })],
  ["as YAML", "instructions: Be brief.\nmax_output_tokens: 99\n", "session.yaml"],
])("a session is read from a file that has it %s", (_, content, name) => {
  expect(sessionFor(parse({ session: fileOf(content, name) }), "webrtc")).toEqual({ type: "realtime", ...SESSION });
});

test("instructions from a file replace the session's, and a prompt keeps its variables", () => {
  const session = { ...SESSION, prompt: { variables: { shop: "Northwind" } } };
  const settings = parse({ session, instructionsFile: fileOf("\uFEFFOne.\r\nTwo.", "a.md"), promptId: "pmpt_1" });
  expect(sessionFor(settings, "text")).toMatchObject({
    instructions: "One.\nTwo.",
    prompt: { id: "pmpt_1", variables: { shop: "Northwind" } },
  });
});

test.each([
  ["broken", '{\n"instructions": "a"\n"tools": []}', /line \d of .*session\.json/],
  ["empty", "", /empty/],
  ["a list", "[1]", /as an object/],
  ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/],
  ["too large", " ".repeat(2 ** 20 + 1), /1 MiB/],
])("a session file that is %s is refused before any call", (_, content, cure) => {
  expect(problemsWith(protocol, { apiKey: "k", session: fileOf(content) })).toEqual([expect.stringMatching(cure)]);
});

test("OpenAI's own address needs one way to get a key", () => {
  expect(problemsWith(protocol, {})).toEqual([expect.stringContaining("Add apiKey")]);
  expect(problemsWith(protocol, { apiKey: "k", mint: { url: "http://127.0.0.1/k" } })).toEqual([
    expect.stringContaining("either"),
  ]);
});

test.each([
  [
    undefined,
    "wss://api.openai.com/v1/realtime?model=gpt-realtime",
    "https://api.openai.com/v1/realtime/calls?model=gpt-realtime",
  ],
  ["http://h/v1/", "ws://h/v1/realtime?model=gpt-realtime", "http://h/v1/realtime/calls?model=gpt-realtime"],
  ["https://h/v1/realtime/calls?model=m", "wss://h/v1/realtime?model=m", "https://h/v1/realtime/calls?model=m"],
  [
    "WSS://h/openai/realtime?deployment=d",
    "wss://h/openai/realtime?deployment=d",
    "https://h/openai/realtime/calls?deployment=d",
  ],
])("the url %s serves both transports", (url, ...endpoints) => {
  const settings = parse({ url });
  expect(["socket", "webrtc"].map((over) => endpointOf(settings.url, over, modelOf(settings)))).toEqual(endpoints);
});
