import { beforeAll, expect, test, vi } from "vitest";
import { dialSip } from "../../adapters/channels/sip/dial.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { startEchoingBaresip } from "./baresip.testing.ts";
import { installPeers, scratchFolder } from "./peers.testing.ts";
import { PATIENCE, playTones } from "./tone.testing.ts";

beforeAll(() => installPeers(["baresip-core"]));

async function callBaresip(settings) {
  const baresip = await startEchoingBaresip(await scratchFolder());
  const target = { rung: "sip", callId: "c-1", from: "+15550100", settings: { uri: baresip.uri, ...settings } };
  const wire = await dialSip(target, { clock, signal: new AbortController().signal });
  const reported = (type) => baresip.events.filter((event) => event.type?.endsWith(type)).map(({ param }) => param);
  const tones = playTones(wire);
  const expectAudio = (when) => {
    baresip.replug();
    // Its speaker restarts at the first packet in a new codec, which may come after the loop has been plugged in.
    const replugging = setInterval(baresip.replug, 1500);
    return tones.expectEcho(when).finally(() => clearInterval(replugging));
  };
  return { ...baresip, ...tones, wire, reported, expectAudio };
}

test("baresip's audio goes both ways after each change that the rig makes", async () => {
  const { wire, expectAudio, of } = await callBaresip({ codecs: ["PCMU", "PCMA", "G722"] });
  await expectAudio("at first");
  for (const [direction, answer] of [
    ["sendonly", "recvonly"],
    ["inactive", "inactive"],
  ]) {
    expect(await wire.change({ kind: "hold", direction })).toMatchObject({ accepted: true, direction: answer });
    expect(await wire.change({ kind: "resume" })).toMatchObject({ accepted: true, direction: "sendrecv" });
    await expectAudio(`after a ${direction} hold`);
  }
  for (const change of [
    { kind: "move-port" },
    { kind: "codec", codec: "PCMA" },
    { kind: "new-ssrc" },
    { kind: "timestamp-jump" },
    { kind: "codec", codec: "G722" },
    { kind: "move-port" },
  ]) {
    expect(await wire.change(change)).toMatchObject({ accepted: true, ...(change.codec && { codec: change.codec }) });
    await expectAudio(`after ${JSON.stringify(change)}`);
  }
  expect([of("held"), of("ended")]).toEqual([[], []]);
});

test("baresip holds and resumes the rig, and then hangs up", async () => {
  const { control, expectAudio, of, next } = await callBaresip();
  await expectAudio("at first");
  control("hold");
  await next("held");
  control("resume");
  await vi.waitFor(() => expect(of("held").map(({ held }) => held)).toEqual([true, false]), PATIENCE);
  await expectAudio("after the hold");
  control("hangup");
  expect(await next("ended")).toMatchObject({ how: "hung-up" });
});

test.each([
  [486, "TRANSFER_FAILED", "486 Busy Here"],
  [200, "CALL_CLOSED", "Call transfered"],
])("baresip asks for a transfer, and understands that it ended in %d", async (status, event, words) => {
  const { control, expectAudio, next, reported } = await callBaresip();
  await expectAudio("at first");
  control("transfer", "sip:desk@127.0.0.1:9");
  const { target, report } = await next("transfer");
  for (const each of [180, status]) report(each);
  await vi.waitFor(() => expect(reported(event)).toEqual([words]), PATIENCE);
  expect([target, await next("ended")]).toMatchObject(["sip:desk@127.0.0.1:9", { how: "hung-up" }]);
});

test("baresip reads the keys that the rig sends by INFO", async () => {
  const { wire, expectAudio, reported } = await callBaresip({ keys: "info" });
  await expectAudio("at first");
  for (const key of "1*1#") wire.pressKey(key, 120);
  await vi.waitFor(() => expect(reported("CALL_DTMF_START").join("")).toBe("1*1#"), PATIENCE);
});
