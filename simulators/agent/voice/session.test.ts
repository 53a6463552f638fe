import { describe, expect, test } from "vitest";
import { sleep } from "../../../rig/ports/clock.ts";
import { parseDefects } from "../defects.ts";
import { phone } from "./phone.testing.ts";

const CODE = "seven three nine two zero four";
const CHECKED = ["verify_code", { code: "739204" }];
const slowLookup = (clock) => ({ lookup_order: () => sleep(clock, 3000).then(() => ({ status: "shipped" })) });

async function askedForCode(options) {
  const call = await phone(options);
  await call.listen();
  await call.say("my order");
  await call.listen();
  return call;
}

describe.each([
  { carrier: "stream", noise: 0 },
  { carrier: "packets", noise: 0 },
  { carrier: "stream", noise: 400 },
  { carrier: "packets", noise: 400 },
])("over $carrier with noise at $noise", (line) => {
  test("it holds a whole call, replies promptly and hangs up after its goodbye", async () => {
    const call = await askedForCode(line);
    const code = await call.say(CODE);
    const status = await call.listen();
    await call.say("goodbye");
    const goodbye = await call.listen();
    await call.wait(1000);

    expect(call.requests).toEqual([CHECKED, ["lookup_order", {}]]);
    expect(status.startMs - code.endMs).toBeGreaterThanOrEqual(600);
    expect(status.startMs - code.endMs).toBeLessThan(800);
    expect(call.seen.endedAtMs).toBeGreaterThan(goodbye.endMs + 300);
    expect(call.notes("interrupted")).toEqual([]);
  });

  test("it stops for an interruption, and answers it", async () => {
    const call = await phone(line);
    await call.wait(2000);
    const { startMs } = await call.say("where is my order");
    await call.listen();

    expect(call.seen.sounds[0].endMs - startMs).toBeLessThan(1100);
    expect(call.seen.clears).toBe(line.carrier === "stream" ? 1 : 0);
    expect(call.said().at(-1)).toMatch(/code\?$/);
  });

  test("it waits through pauses inside a code", async () => {
    const call = await askedForCode(line);
    for (const digit of CODE.split(" ")) {
      await call.say(digit);
      await call.wait(700);
    }
    await call.listen();

    expect(call.requests[0]).toEqual(CHECKED);
    expect(call.said()).toHaveLength(3);
  });

  test("the turn ends when the caller's packets stop", async () => {
    const call = await askedForCode(line);
    await call.say(CODE);
    call.stopSending();
    await call.listen();

    expect(call.requests[0]).toEqual(CHECKED);
  });
});

test("a backchannel neither stops it nor gets an answer", async () => {
  const call = await phone();
  await call.wait(2000);
  await call.say("yeah");
  await call.listen();
  await call.wait(3000);

  expect(call.notes("interrupted")).toEqual([]);
  expect(call.said()).toHaveLength(1);
});

test("after an interruption that makes no sense it takes up where it stopped", async () => {
  const call = await askedForCode();
  await call.say(CODE);
  await call.wait(1000);
  await call.say("as quickly as possible");
  await call.wait(2000);

  expect(call.said().slice(2)).toEqual([expect.stringMatching(/shipped/), expect.stringMatching(/shipped/)]);
  expect(call.requests).toHaveLength(2);
});

test("words that follow before slow recognition has finished join the same turn", async () => {
  const call = await phone({ recognitionMs: 1200 });
  await call.listen();
  await call.say("my order");
  await call.wait(900);
  await call.say(`code ${CODE}`);
  await call.listen();

  expect(call.notes("heard").map((note) => note.text)).toEqual([`my order code ${CODE}`]);
});

test("it prompts a quiet caller twice, then says goodbye and hangs up", async () => {
  const call = await phone();
  await call.wait(45_000);

  const [greeting, first] = call.seen.sounds;
  expect(first.startMs - greeting.endMs).toBeCloseTo(5050, -2);
  expect(call.said().slice(1)).toEqual(
    [/still there/, /still there/, /goodbye/].map((words) => expect.stringMatching(words)),
  );
  expect(call.seen.endedAtMs).toBeDefined();
});

test.each(["739204#", "739204"])("the keys %s give the code", async (keys) => {
  const call = await askedForCode();
  for (const key of keys) {
    call.wire.pressKey(key, 100);
    await call.wait(900);
  }
  await call.listen();

  expect(call.requests[0]).toEqual(CHECKED);
});

test("noise that comes back after a key is no interruption", async () => {
  const call = await askedForCode({ carrier: "packets", noise: 400 });
  for (const key of "739204#") {
    call.wire.pressKey(key, 100);
    call.stopSending();
    await call.wait(100);
    call.resumeSending();
    await call.wait(100);
  }
  await call.listen();

  expect(call.said()[2]).toMatch(/shipped/);
  expect(call.notes("interrupted")).toEqual([]);
  expect(call.notes("heard")).toHaveLength(2);
});

test("it tells the caller's end what it heard", async () => {
  expect((await askedForCode()).seen.transcripts).toEqual(["my order"]);
});

test("typed words are answered aloud, with the intended text", async () => {
  const call = await phone({ rung: "spoken" });
  await call.listen();
  call.wire.sendText("Where is my order?");
  await call.listen();

  expect(call.seen.texts).toEqual([expect.stringMatching(/^Northwind/), expect.stringMatching(/code\?$/)]);
});

test.each([
  ["a slow tool", slowLookup, /shipped/],
  [
    "an unprepared sentence",
    () => ({ lookup_order: { status: "delayed", arrives: "the third of May" } }),
    /third of May/,
  ],
])("it asks for a moment during %s", async (_, tools, answer) => {
  const call = await askedForCode({ tools });
  await call.say(CODE);
  await call.wait(5000);

  expect(call.said().slice(2)).toEqual(["One moment.", expect.stringMatching(answer)]);
});

test("a tool's answer that comes while the caller talks is kept for when they stop", async () => {
  const call = await askedForCode({ tools: slowLookup });
  await call.say(CODE);
  await call.wait(3000);
  const { endMs } = await call.say("and I want a refund");
  const reply = await call.listen();

  expect(reply.startMs).toBeGreaterThan(endMs);
  expect(call.said().at(-1)).toMatch(/shipped.*cannot do that/);
});

test("talking over the goodbye does not cancel the hang-up", async () => {
  const call = await askedForCode();
  await call.say("goodbye");
  await call.wait(800);
  await call.say("where is my order");
  await call.wait(1000);

  expect(call.notes("ended")).toMatchObject([{ by: "agent" }]);
});

test("it says no more once the caller has hung up", async () => {
  const call = await askedForCode({ tools: slowLookup });
  await call.say(CODE);
  await call.wait(800);
  await call.wire.hangUp();
  await call.wait(20_000);

  expect(call.notes("ended")).toMatchObject([{ by: "caller" }]);
  expect(call.said()).toHaveLength(2);
});

describe("defects", () => {
  async function oneTurn(defect, options = {}) {
    const call = await phone({ defects: [defect], ...options });
    await call.wait(9000);
    await call.say("where is my order");
    await call.wait(6000);
    return call;
  }

  test("an unknown name is refused, with the choices", () => {
    expect(() => parseDefects(["toString"])).toThrow(expect.objectContaining({ hint: expect.stringMatching(/mute/) }));
  });

  test("the greeting is clipped on sip alone", async () => {
    const startMs = async (rung) => (await oneTurn("clipped-greeting-on-sip", { rung })).seen.sounds[0].startMs;

    expect((await startMs("sip")) - (await startMs("audio"))).toBeGreaterThan(600);
  });

  test("it goes mute after the greeting on sip alone", async () => {
    expect((await oneTurn("mute-after-greeting-on-sip", { rung: "sip" })).seen.sounds).toHaveLength(1);
    expect((await oneTurn("mute-after-greeting-on-sip", { rung: "webrtc" })).seen.sounds).toHaveLength(2);
  });

  test("slow-replies keeps the caller waiting 5 s", async () => {
    const call = await phone({ defects: ["slow-replies"] });
    await call.listen();
    const { endMs } = await call.say("my order");

    expect((await call.listen()).startMs - endMs).toBeCloseTo(5050, -2.5);
  });

  test("it is deaf at 8 kHz and hears at 16", async () => {
    expect((await oneTurn("deaf-at-8khz")).notes("asked-again")).toMatchObject([{ why: "no-words" }]);
    expect((await oneTurn("deaf-at-8khz", { sampleRate: 16_000 })).said()[1]).toMatch(/code/);
  });

  test("never-stops-talking leaves no pause, whatever the caller says", async () => {
    expect((await oneTurn("never-stops-talking")).seen.sounds).toEqual([{ startMs: expect.any(Number) }]);
  });

  test("the other broken agents do what their names say", async () => {
    expect((await oneTurn("rejects-calls")).seen.rejected).toBe(true);
    expect((await oneTurn("mute")).seen).toMatchObject({ sounds: [], endedAtMs: undefined });
    expect((await oneTurn("repeats-question")).said()[1]).toBe("How can I help you today?");
    expect((await oneTurn("drops-mid-call")).seen).toMatchObject({ sounds: [{}], endedAtMs: expect.any(Number) });
  });
});
