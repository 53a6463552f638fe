import { describe, expect, test } from "vitest";
import { sleep } from "../../../rig/ports/clock.ts";
import { MANNERS } from "../dialogue/manners.ts";
import { SAY } from "../order-status/sentences.ts";
import { phone } from "./phone.testing.ts";

const VOICEMAIL = "you have reached sam please leave a message after the tone";
const tone = (hz, ms, sampleRate = 8000) =>
  Int16Array.from(
    { length: (ms * sampleRate) / 1000 },
    (_, at) => 6000 * Math.sin((2 * Math.PI * hz * at) / sampleRate),
  );
const endingIn = (status) => (clock) => () => sleep(clock, 8000).then(() => status);

async function greeted(options) {
  const call = await phone({ carrier: "packets", rung: "sip", ...options });
  await call.listen();
  return call;
}

describe("on hold", () => {
  test("it neither prompts nor answers the music, and goes on afterwards", async () => {
    const call = await greeted();
    call.hold(true);
    await call.say("goodbye");
    await call.wait(30_000);
    call.hold(false);
    await call.say("my order");
    await call.listen();

    expect(call.said().slice(1)).toEqual([`${SAY.canHelp} ${SAY.askCode}`]);
  });

  test("what the hold cut off is said after it", async () => {
    const call = await greeted();
    await call.say("my order");
    await call.wait(3200);
    call.hold(true);
    await call.wait(6000);
    call.hold(false);
    await call.listen();

    expect(call.said().at(-1)).toBe(SAY.askCode);
    expect(call.seen.sounds).toHaveLength(3);
  });

  test("one-way-after-resume still hears and answers, and none of it is sent", async () => {
    const call = await greeted({ defects: ["one-way-after-resume"] });
    call.hold(true);
    call.hold(false);
    await call.say("my order");
    await call.wait(4000);

    expect(call.said()).toHaveLength(2);
    expect(call.seen.sounds).toHaveLength(1);
  });
});

describe("asked for a person", () => {
  async function askedForPerson(options) {
    const call = await greeted(options);
    await call.say("a person");
    await call.listen();
    await call.wait(12_000);
    return call;
  }

  test("it hangs up with a cause once the transfer is answered, and says nothing while it rings", async () => {
    const call = await askedForPerson({ transfer: endingIn(200) });

    expect(call.said().slice(1)).toEqual([MANNERS.puttingThrough]);
    expect(call.seen.endedAtMs).toBeGreaterThan(call.seen.sounds.at(-1).endMs + 8000);
    expect(call.seen.cause).toMatchObject({ q850: 16 });
    expect(call.requests).toEqual([]);
  });

  test.each([486, 408, 603])("after a %i it apologises, and arranges a callback", async (status) => {
    const call = await askedForPerson({ transfer: endingIn(status) });

    expect(call.said().at(-1)).toBe(`${MANNERS.notThrough} ${SAY.callback} ${MANNERS.askMore}`);
    expect(call.seen.endedAtMs).toBeUndefined();
  });

  test("on a channel with no transfer it arranges a callback at once", async () => {
    expect((await askedForPerson()).said()[1]).toBe(`${SAY.callback} ${MANNERS.askMore}`);
  });

  test("claims-transferred leaves a caller whose transfer was busy", async () => {
    const call = await askedForPerson({ transfer: endingIn(486), defects: ["claims-transferred"] });

    expect(call.said().at(-1)).toBe(MANNERS.through);
    expect(call.seen.endedAtMs).toBeDefined();
  });
});

describe("on a call that it places", () => {
  const reached = (call) => call.notes("reached").map(({ callee }) => callee);

  test("it waits for a hello, names itself, and holds a conversation", async () => {
    const call = await phone({ placed: true });
    await call.wait(1500);
    const hello = await call.say("hello");
    const opening = await call.listen();
    await call.say("my order");
    await call.listen();

    expect(opening.startMs - hello.endMs).toBeGreaterThan(0);
    expect(opening.startMs - hello.endMs).toBeLessThan(1500);
    expect(call.said()).toEqual([expect.stringContaining("Northwind"), expect.stringContaining(SAY.askCode)]);
  });

  test.each([
    ["says nothing", undefined],
    ["says a lot, with no beep", VOICEMAIL],
  ])("someone who %s is a person", async (_who, words) => {
    const call = await phone({ placed: true });
    await call.wait(300);
    if (words) await call.say(words);
    await call.listen();

    expect(reached(call)).toEqual(["person"]);
  });

  test.each([
    { hz: 440, sampleRate: 8000, noise: 0 },
    { hz: 1000, sampleRate: 8000, noise: 300 },
    { hz: 1400, sampleRate: 48_000, noise: 0 },
  ])("it leaves one message after a beep of $hz Hz at $sampleRate Hz, and hangs up", async ({ hz, ...line }) => {
    const call = await phone({ placed: true, ...line });
    await call.wait(300);
    await call.say(VOICEMAIL);
    await call.wait(1500);
    const beep = await call.play(tone(hz, 400, line.sampleRate));
    await call.wait(10_000);

    expect(reached(call)).toEqual(["voicemail"]);
    expect(call.seen.sounds).toHaveLength(1);
    expect(call.seen.sounds[0].startMs).toBeGreaterThan(beep.endMs);
    expect(call.seen.endedAtMs).toBeDefined();
  });

  test("talks-to-voicemail asks the machine whether it is still there", async () => {
    const call = await phone({ placed: true, defects: ["talks-to-voicemail"] });
    await call.wait(300);
    await call.say(VOICEMAIL);
    await call.play(tone(1000, 400));
    await call.wait(15_000);

    expect(call.said().at(-1)).toContain(MANNERS.stillThere);
  });
});
