import { expect, test } from "vitest";
import { keyPresses } from "../../rig/media/key-presses.ts";
import { sleep } from "../../rig/ports/clock.ts";
import { phone } from "./voice/phone.testing.ts";

const CODE = "seven three nine two zero four";
const slowLookup = (clock) => ({ lookup_order: () => sleep(clock, 3000).then(() => ({ status: "shipped" })) });

/** What `observe` finds in a call to the healthy agent, and then in one with the defect. */
async function withAndWithout(defect, observe, options = {}) {
  const [healthy, faulty] = await Promise.all(
    [[], [defect]].map(async (defects) => observe(await phone({ defects, ...options }))),
  );
  return { healthy, faulty };
}

async function reachCode(call) {
  await call.listen();
  await call.say("my order");
  await call.listen();
}

test("inaudible-greeting sends its text, and no sound until the caller has spoken", async () => {
  const found = await withAndWithout("inaudible-greeting", async (call) => {
    await call.wait(4000);
    const early = { sounds: call.seen.sounds.length, texts: call.seen.texts.length };
    await call.say("where is my order");
    await call.listen();
    return early;
  });

  expect(found).toEqual({ healthy: { sounds: 1, texts: 1 }, faulty: { sounds: 0, texts: 1 } });
});

test("plays-on-after-barge-in is still heard seconds after it was interrupted", async () => {
  const { healthy, faulty } = await withAndWithout("plays-on-after-barge-in", async (call) => {
    await call.wait(1500);
    const { startMs } = await call.say("where is my order");
    await call.wait(12_000);
    return call.seen.sounds[0].endMs - startMs;
  });

  expect(healthy).toBeLessThan(1100);
  expect(faulty).toBeGreaterThan(3000);
});

test("stops-for-backchannels stops for one short word", async () => {
  const found = await withAndWithout("stops-for-backchannels", async (call) => {
    await call.wait(2000);
    await call.say("yeah");
    return call.seen.clears;
  });

  expect(found).toEqual({ healthy: 0, faulty: 1 });
});

test("stalls-mid-reply says the rest only once the caller makes a sound", async () => {
  const call = await phone({ defects: ["stalls-mid-reply"] });
  await call.wait(20_000);
  expect(call.seen.sounds).toHaveLength(1);

  const { startMs } = await call.say("yeah");
  expect((await call.listen()).startMs - startMs).toBeLessThan(200);
  expect(call.said()).toHaveLength(1);
});

test("cuts-goodbye hangs up while its goodbye is playing", async () => {
  const found = await withAndWithout("cuts-goodbye", async (call) => {
    await call.listen();
    await call.say("goodbye");
    await call.wait(5000);
    return call.seen.endedAtMs - call.seen.sounds[1].startMs > call.said()[1].split(" ").length * 320;
  });

  expect(found).toEqual({ healthy: true, faulty: false });
});

test("goodbye-cancels-hang-up leaves the line open", async () => {
  const found = await withAndWithout("goodbye-cancels-hang-up", async (call) => {
    await call.listen();
    await call.say("goodbye");
    await call.wait(1000);
    await call.say("bye now");
    await call.wait(30_000);
    return call.notes("ended").length;
  });

  expect(found).toEqual({ healthy: 1, faulty: 0 });
});

test.each([
  ["discards-tool-result", { lookups: 2, last: expect.stringMatching(/shipped/) }],
  ["freezes-in-slow-tool", { lookups: 1, last: "One moment." }],
])("%s loses the lookup that the caller spoke over", async (defect, faulty) => {
  const observe = async (call) => {
    await reachCode(call);
    await call.say(CODE);
    await call.wait(2600);
    await call.say("is my order there");
    await call.wait(6000);
    return { lookups: call.requests.filter(([tool]) => tool === "lookup_order").length, last: call.said().at(-1) };
  };

  expect(await observe(await phone({ defects: [defect], tools: slowLookup }))).toEqual(faulty);
});

test.each([
  ["long-key-counts-twice", "long-press", ["7739204#"]],
  ["drops-same-timestamp-keys", "shared-timestamp", ["7"]],
  ["drops-unmarked-keys", "no-marker", []],
])("%s misreads keys with the quirk %s, and no others", async (defect, quirk, faulty) => {
  const keyedWith = (sent) => async (call) => {
    await reachCode(call);
    for (const press of keyPresses("739204#", 0, sent)) {
      call.wire.pressKey(press.key, press.lengthMs, press.quirk);
      await call.wait(press.lengthMs + 120);
    }
    await call.wait(3000);
    return call.notes("heard").flatMap(({ by, text }) => (by === "keys" ? text : []));
  };
  const options = { rtp: true, rung: "sip" };

  expect(await withAndWithout(defect, keyedWith(quirk), options)).toEqual({ healthy: ["739204#"], faulty });
  expect(await keyedWith(undefined)(await phone({ defects: [defect], ...options }))).toEqual(["739204#"]);
});

test("wrong-sample-rate takes half as long again over each sentence", async () => {
  const { healthy, faulty } = await withAndWithout("wrong-sample-rate", (call) => call.listen());

  expect(faulty.endMs / healthy.endMs).toBeCloseTo(1.46, 1);
});

test("waits-for-packets never ends a turn whose packets stop", async () => {
  const found = await withAndWithout("waits-for-packets", async (call) => {
    await call.listen();
    await call.say("my order");
    call.stopSending();
    await call.wait(10_000);
    return call.notes("heard").length;
  });

  expect(found).toEqual({ healthy: 1, faulty: 0 });
});

test("mumble-disables-prompt says nothing more after a sound that makes no sense", async () => {
  const found = await withAndWithout("mumble-disables-prompt", async (call) => {
    await call.listen();
    await call.say("mm");
    await call.wait(9000);
    return call.said().slice(1);
  });

  expect(found).toEqual({ healthy: [expect.stringMatching(/still there/)], faulty: [] });
});

test("cuts-in-at-pauses answers half a code", async () => {
  const found = await withAndWithout("cuts-in-at-pauses", async (call) => {
    await reachCode(call);
    await call.say("seven three nine");
    await call.wait(700);
    return call.said().slice(2);
  });

  expect(found).toEqual({ healthy: [], faulty: [expect.stringMatching(/six digits/)] });
});

test("slow-on-sip takes twice as long to reply, on sip alone", async () => {
  const replyMs = async (call) => {
    await call.listen();
    const { endMs } = await call.say("my order");
    return (await call.listen()).startMs - endMs;
  };
  const onSip = await withAndWithout("slow-on-sip", replyMs, { rung: "sip" });
  const elsewhere = await withAndWithout("slow-on-sip", replyMs, { rung: "webrtc" });

  expect(onSip.faulty).toBeGreaterThan(2 * onSip.healthy);
  expect(elsewhere.faulty).toBe(elsewhere.healthy);
});
