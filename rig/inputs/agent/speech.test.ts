import { expect, test } from "vitest";
import { resolveSection } from "../environment.ts";
import { readSource } from "../yaml/source.ts";
import { readSections } from "./sections.ts";

const ENV = { KEY: "s3cret-key\n", MOST: "3" };
const read = (text) => readSections(readSource(text, "agent.yaml"), ENV);

test("a section as users type it reads as a clean one", () => {
  const typed =
    "\uFEFFspeech:\r\n  Recogniser: { Provider: Azure, api_key: '${KEY}', region: WestEurope, concurrency: '${MOST}' }\r\n" +
    "  synthesiser: { provider: OpenAI, URL: 'http://127.0.0.1:8880/v1/', voice: 012345, timeout: 2 s }\r\n";
  const { sections, problems } = read(typed);

  expect(problems).toEqual([]);
  expect(resolveSection(sections, "speech", ENV)).toEqual({
    recogniser: { provider: "azure", apiKey: "s3cret-key", region: "westeurope", concurrency: 3 },
    synthesiser: { provider: "openai", url: "http://127.0.0.1:8880/v1/", voice: "012345", timeout: 2000 },
  });
});

test.each([
  ["recognizer: { provider: local }", /Did you mean “recogniser”/],
  ["recogniser: deepgram", /Write keys/],
  ["recogniser: { provider: depgram, apiKey: k }", /Did you mean “deepgram”/],
  ["recogniser: { provider: deepgram }", /DEEPGRAM_API_KEY/],
  ["recogniser: { provider: azure, apiKey: k }", /either a region or a url/],
  ["recogniser: { provider: azure, url: nowhere }", /Give an http/],
  ["recogniser: { provider: azure, url: 'ws://127.0.0.1:5000/stt' }", /no path/],
  ["recogniser: { provider: openai, url: 'http://me:pw@127.0.0.1' }", /no user/],
  ["recogniser: { provider: local, model: big }", /takes no model/],
  ["recogniser: { provider: openai, apiKey: k, timeout: 5 }", /5s/],
  ["synthesiser: { provider: deepgram, apiKey: k, model: aura-2 }", /Name a voice/],
  ["synthesiser: { provider: openai, apiKey: k, voices: { posh: emma } }", /Name a sex/],
])("%s is refused at its line, with a cure", (written, cure) => {
  const { problems } = read(`speech:\n  ${written}\n`);

  expect(problems).toMatchObject([{ line: 2 }]);
  expect(`${problems[0].cause} ${problems[0].cure}`).toMatch(cure);
});
