import { readdir, truncate } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { LocalSynthesiser } from "./local-synthesiser.ts";
import { scratchFolder } from "./scratch.testing.ts";
import { SentenceCache } from "./sentence-cache.ts";

const VOICE = { voice: "af_heart", rate: 1 };

/** Each sentence sounds as one sample: its length. */
function synthesiserIn(folder, gate = async () => {}) {
  const asked = [];
  const hurry = vi.fn();
  const model = vi.fn(async () => ({}));
  const submit = ({ sentence }) => {
    asked.push(sentence);
    return { hurry, result: gate().then(() => ({ sampleRate: 24_000, samples: Int16Array.of(sentence.length) })) };
  };
  const synthesiser = new LocalSynthesiser({ model, pool: { submit }, cache: new SentenceCache(folder) });
  const say = (text, voice = VOICE, priority = "background") => synthesiser.synthesise(text, voice, priority);
  return { say, asked, hurry, model };
}

test("sentences are joined by 300 ms of silence, with none at the ends", async () => {
  const { samples } = await synthesiserIn(await scratchFolder()).say("Hi. Who is it?");

  expect([...samples]).toEqual([3, ...Array(7200).fill(0), 10]);
});

test("a cached sentence needs no model, in any later text", async () => {
  const folder = await scratchFolder();
  await synthesiserIn(folder).say("Hi. Who is it?");
  const later = synthesiserIn(folder);

  expect([...(await later.say("Who is it?")).samples]).toEqual([10]);
  expect(later.model).not.toHaveBeenCalled();
});

test("another voice or rate is not served from the cache", async () => {
  const { say, asked } = synthesiserIn(await scratchFolder());
  for (const voice of [VOICE, { ...VOICE, rate: 1.1 }, { ...VOICE, voice: "bf_emma" }, VOICE]) await say("Hi.", voice);

  expect(asked).toHaveLength(3);
});

test("an emptied cache file is made again", async () => {
  const folder = await scratchFolder();
  const { say } = synthesiserIn(folder);
  await say("Hi.");
  await truncate(join(folder, (await readdir(folder))[0]));

  expect([...(await say("Hi.")).samples]).toEqual([3]);
});

test("a live request joins the same work in the background, and hurries it", async () => {
  let live;
  const { say, asked, hurry } = synthesiserIn(await scratchFolder(), async () => {
    await Promise.resolve();
    live = say("Hi.", VOICE, "live");
  });

  expect(await say("Hi.")).toEqual(await live);
  expect(asked).toEqual(["hi."]);
  expect(hurry).toHaveBeenCalledOnce();
});

test("a failure is not remembered", async () => {
  const gate = vi.fn(async () => {}).mockRejectedValueOnce(new Error("crashed"));
  const { say } = synthesiserIn(await scratchFolder(), gate);

  await expect(say("Hi.")).rejects.toThrow("crashed");
  expect([...(await say("Hi.")).samples]).toEqual([3]);
});

test.each([
  ["an unknown voice", "Hi.", { ...VOICE, voice: "nobody" }],
  ["an impossible rate", "Hi.", { ...VOICE, rate: Number.NaN }],
  ["an endless text", "Hi. ".repeat(3000), VOICE],
])("%s is refused", async (_, text, voice) => {
  await expect(synthesiserIn(await scratchFolder()).say(text, voice)).rejects.toMatchObject({ code: "bad-input" });
});
