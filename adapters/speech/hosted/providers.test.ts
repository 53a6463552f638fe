import { readdir } from "node:fs/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lengthMs } from "../../../rig/audio/clip.ts";
import { levelDb } from "../../../rig/audio/level.ts";
import { tone } from "../../../rig/conduct/tone-speech.testing.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { until } from "../../channels/servers.testing.ts";
import { scratchFolder } from "../scratch.testing.ts";
import { SentenceCache } from "../sentence-cache.ts";
import { hostedSpeech } from "./hosted-speech.ts";
import { HEARD, hum, KEY, standIn } from "./stand-ins.testing.ts";

const CLIP = { sampleRate: 7520, samples: tone(200, 2000, 7520) };
const VOICE = { voice: "af_heart", rate: 1 };

async function opened(provider, { settings = {}, language = "en", folder = undefined, server = undefined } = {}) {
  const service = server ?? (await standIn(provider));
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const [clock, usage] = [new VirtualClock(), []];
  const both = { ...service.settings, ...settings };
  const cache = new SentenceCache(folder ?? (await scratchFolder()), (text) => text.includes("PIN"));
  const parts = { language, clock, signal: closing.signal, count: (more) => usage.push(more) };
  const { recogniser, synthesiser } = hostedSpeech({ recogniser: both, synthesiser: both }, parts, cache);
  const timers = vi.spyOn(clock, "at");
  /** Skips each wait between tries, and never a deadline: time stands still while a request is out. */
  const skippingWaits = async (work) => {
    const outcome = work.catch((error) => error);
    const waiting = setInterval(() => {
      const waitMs = timers.mock.lastCall?.[0] - clock.nowMs();
      if (waitMs > 0 && waitMs < 15_000) void clock.advance(waitMs);
    }, 5);
    return outcome.finally(() => clearInterval(waiting));
  };
  const total = (amount) => usage.reduce((sum, more) => sum + (more[amount] ?? 0), 0);
  return { service, recogniser, synthesiser, clock, closing, skippingWaits, total };
}

describe.each(["deepgram", "azure", "openai"])("%s", (provider) => {
  test("hears a clip of any sample rate, in the run's language", async () => {
    const { service, recogniser, total } = await opened(provider, { language: "es-MX" });

    expect(await recogniser.recognise(CLIP, "live")).toBe(HEARD);
    expect(service.requests).toMatchObject([
      { clip: { sampleRate: 16_000 }, language: /azure/.test(provider) ? "es-MX" : "es" },
    ]);
    expect(lengthMs(service.requests[0].clip)).toBe(2000);
    expect([total("requests"), total("audioMs")]).toEqual([1, 2000]);
  });

  test.each([0.5, 0.85, 1, 2])("speaks at rate %d, trimmed and levelled", async (rate) => {
    const { service, synthesiser } = await opened(provider);
    const clip = await synthesiser.synthesise("It's 739204 & more.", { ...VOICE, rate }, "live");

    expect(service.requests[0].text).toBe("it's seven three nine, two zero four and more.");
    expect(Math.abs(lengthMs(clip) - 1000 / rate)).toBeLessThan(45);
    expect(levelDb(clip.samples)).toBeCloseTo(-22, 0);
  });

  test("refuses a voice that the service lacks, at the first try", async () => {
    const { service, synthesiser } = await opened(provider);
    const speaking = synthesiser.synthesise("Hello.", { voice: `${provider}/nobody`, rate: 1 }, "background");

    await expect(speaking).rejects.toMatchObject({
      code: "provider-refused",
      message: expect.stringContaining("for the voice nobody"),
    });
    expect(service.requests).toHaveLength(1);
  });

  describe.each(["recognition", "synthesis"])("%s", (job) => {
    const ask = ({ recogniser, synthesiser }) =>
      job === "recognition" ? recogniser.recognise(CLIP, "live") : synthesiser.synthesise("Hello.", VOICE, "live");
    const expectWhole = (answer) =>
      job === "recognition" ? expect(answer).toBe(HEARD) : expect(lengthMs(answer)).toBeGreaterThan(990);

    test("a wrong key is tried once, and is never quoted", async () => {
      const speech = await opened(provider, { settings: { apiKey: "wr0ng-key" } });
      const errors = [await ask(speech).catch((error) => error), await ask(speech).catch((error) => error)];

      for (const { code, message, hint } of errors) {
        expect(code).toBe("provider-refused");
        expect(`${message} ${hint}`).toMatch(/HTTP 401.*apiKey/);
        expect(message).not.toContain("wr0ng");
      }
      expect(speech.service.requests).toHaveLength(1);
    });

    test("a 429 is tried again after its Retry-After", async () => {
      const speech = await opened(provider);
      speech.service.faults.push({ status: 429, retryAfter: 7 });

      expectWhole(await speech.skippingWaits(ask(speech)));
      expect([speech.clock.nowMs(), speech.service.requests.length, speech.total("requests")]).toEqual([7000, 2, 2]);
    });

    test("a 429 that lasts ends after three tries", async () => {
      const speech = await opened(provider);
      speech.service.fault = 429;
      const error = await speech.skippingWaits(ask(speech));

      expect(error.code).toBe("provider");
      expect(error.message).toMatch(/HTTP 429/);
      expect(error.message).not.toContain(KEY);
      expect(speech.service.requests).toHaveLength(3);
    });

    test.each(["stall", "stall-midway"])("a %s ends at the deadline, and leaves no socket open", async (fault) => {
      const speech = await opened(provider);
      speech.service.fault = fault;
      const outcome = ask(speech).catch((error) => error);
      await until(() =>
        expect(speech.service.requests[0]).toHaveProperty(
          fault === "stall" ? "path" : job === "synthesis" ? "text" : "clip",
        ),
      );
      const [socket] = speech.service.sockets;
      await speech.clock.advance(15_000);

      expect((await outcome).code).toBe("provider");
      expect((await outcome).message).toMatch(/did not answer within 15/);
      await until(() => expect(socket.destroyed).toBe(true));
    });

    test.each(provider === "azure" ? ["drop", "close"] : ["drop"])(
      "half an answer, then a %s, is no answer",
      async (fault) => {
        const speech = await opened(provider);
        speech.service.faults.push(fault, fault, fault, fault);
        const error = await speech.skippingWaits(ask(speech));

        expect(error.code).toBe("provider");
        expect(error.message).toMatch(/dropped the connection/);
        expectWhole(await speech.skippingWaits(ask(speech)));
        expect(speech.service.requests).toHaveLength(5);
      },
    );

    test("closing ends a request that is out", async () => {
      const speech = await opened(provider);
      speech.service.fault = "stall";
      const outcome = ask(speech).catch((error) => error);
      await until(() => expect(speech.service.requests).toHaveLength(1));
      speech.closing.abort();

      expect((await outcome).code).toBe("interrupted");
    });
  });
});

test("Azure is sent no telemetry, and asked to mask no word", async () => {
  const { service, recogniser } = await opened("azure");
  await recogniser.recognise(CLIP, "live");
  await until(() => expect(service.sockets.size).toBe(0));

  expect(new Set(service.paths)).toEqual(new Set(["speech.config", "speech.context", "audio"]));
  expect(service.requests[0].query).toMatchObject({ profanity: "raw", language: "en-US" });
});

test("Deepgram gets the agent file's key whatever the environment holds, and no audio for training", async () => {
  vi.stubEnv("DEEPGRAM_ACCESS_TOKEN", "another");
  onTestFinished(() => vi.unstubAllEnvs());
  const { service, recogniser } = await opened("deepgram");

  expect(await recogniser.recognise(CLIP, "live")).toBe(HEARD);
  expect(service.requests[0].query).toMatchObject({ model: "nova-3", mip_opt_out: "true", punctuate: "true" });
});

test("a Deepgram voice that takes no speed is still heard at its rate", async () => {
  const { service, synthesiser } = await opened("deepgram", { language: "de" });
  const clip = await synthesiser.synthesise("Grüße, 739204.", { ...VOICE, rate: 1.25 }, "live");

  expect(service.requests).toMatchObject([{ text: "Grüße, 7 3 9 2 0 4.", voice: "aura-2-viktoria-de", rate: 1 }]);
  expect(lengthMs(clip)).toBeCloseTo(816, -1);
});

test("a line is fetched once for each address, model, voice and rate, across runs", async () => {
  const [folder, server] = [await scratchFolder(), await standIn("openai")];
  const say = async (options = {}, voice = VOICE) => {
    const { synthesiser, total } = await opened("openai", { folder, server, ...options });
    await Promise.all([1, 2].map(() => synthesiser.synthesise("Hello.", voice, "background")));
    return [total("requests"), total("cached"), total("characters")];
  };

  expect(await say()).toEqual([1, 1, 6]);
  expect(await say()).toEqual([0, 2, 0]);
  expect(await say({ server: await standIn("openai") })).toEqual([1, 1, 6]);
  expect(await say({ settings: { model: "other" } })).toEqual([1, 1, 6]);
  expect(await say({}, { voice: "am_adam", rate: 1 })).toEqual([1, 1, 6]);
  expect(await say({}, { ...VOICE, rate: 1.1 })).toEqual([1, 1, 6]);
});

test("a secret line is kept in memory only", async () => {
  const folder = await scratchFolder();
  const { service, synthesiser } = await opened("openai", { folder });
  await synthesiser.synthesise("My PIN is 4821.", VOICE, "background");
  await synthesiser.synthesise("My PIN is 4821.", VOICE, "live");

  expect(service.requests).toHaveLength(1);
  expect(await readdir(folder)).toEqual([]);
});

test("silence from a synthesiser is its failure, and is not kept", async () => {
  const folder = await scratchFolder();
  const server = await standIn("deepgram", { speak: async () => ({ ...hum(), samples: new Int16Array(9000) }) });
  const { synthesiser, skippingWaits } = await opened("deepgram", { folder, server });

  expect((await skippingWaits(synthesiser.synthesise("Hello.", VOICE, "live"))).message).toMatch(/sent no sound/);
  expect(await readdir(folder)).toEqual([]);
});

test("a long text is sent in pieces that every service takes", async () => {
  const { service, synthesiser } = await opened("deepgram");
  await synthesiser.synthesise(`${"This goes on. ".repeat(100)}The end.`, VOICE, "background");

  expect(service.requests.map(({ text }) => text.length).sort()).toEqual([414, 994]);
});
