import fc from "fast-check";
import { expect, test } from "vitest";
import { KEYS, KeyReceiver, writeKeyEvent } from "./keys.ts";
import { RtpSender } from "./sender.ts";

const AUDIO = Uint8Array.of(1);
const senderAt = (draw, clockRate = 8000) => new RtpSender({ clockRate, random: () => draw });
const frames = (sender, count) => Array.from({ length: count }, (_, index) => sender.next(index, AUDIO));

test("skipped frames move the timestamp and not the sequence, and the next packet is marked", () => {
  const sender = senderAt(0, 48_000);
  expect([0, 1, 5, 6].map((index) => sender.next(index, AUDIO))).toMatchObject([
    { sequence: 0, timestamp: 0, marker: true },
    { sequence: 1, timestamp: 960, marker: false },
    { sequence: 2, timestamp: 4800, marker: true },
    { sequence: 3, timestamp: 5760, marker: false },
  ]);
});

test("sequence numbers and timestamps wrap", () => {
  const packets = frames(senderAt(1 - 2 ** -32), 32_770);
  expect(packets[1].timestamp).toBe(159);
  expect(packets.slice(-2).map(({ sequence }) => sequence)).toEqual([65_535, 0]);
});

test("a key keeps its timestamp while its duration grows, ends three times, and gives way to audio", () => {
  const sender = senderAt(0);
  sender.pressKey("#", 100);
  const packets = frames(sender, 8);
  expect(packets.slice(0, 7).map(({ payload }) => Buffer.from(payload).toString("hex"))).toEqual(
    "0b0a00a0 0b0a0140 0b0a01e0 0b0a0280 0b8a0320 0b8a0320 0b8a0320".split(" "),
  );
  expect(packets.map(({ timestamp }) => timestamp)).toEqual([0, 0, 0, 0, 0, 0, 0, 1120]);
  expect(packets.map(({ marker }) => Number(marker))).toEqual([1, 0, 0, 0, 0, 0, 0, 1]);
  expect(packets[7]).toMatchObject({ kind: "audio", sequence: 7 });
});

test("each press is received once, as long as any one of its packets arrives", () => {
  const presses = fc.array(
    fc.record({ key: fc.constantFrom(...KEYS), arriving: fc.array(fc.nat(6), { minLength: 1 }) }),
  );
  const receive = (pressed) => {
    const [sender, receiver] = [senderAt(0.5), new KeyReceiver()];
    for (const { key } of pressed) sender.pressKey(key, 100);
    const packets = frames(sender, 7 * pressed.length);
    const arrivals = pressed.flatMap(({ arriving }, press) => arriving.map((nth) => packets[7 * press + nth]));
    const withEchoes = [...arrivals, ...arrivals];
    expect(withEchoes.flatMap((packet) => receiver.receive(packet) ?? [])).toEqual(pressed.map(({ key }) => key));
  };
  fc.assert(fc.property(presses, receive), { seed: 4733 });
});

test("keys that share a timestamp are told apart, and a press in two segments is one key", () => {
  const receiver = new KeyReceiver();
  const receive = (code, timestamp) =>
    receiver.receive({ ssrc: 1, timestamp, payload: writeKeyEvent(code, 160, false) });
  expect([receive(1, 0), receive(2, 0), receive(2, 0xffff), receive(99, 7)]).toEqual(["1", "2", undefined, undefined]);
});

test("a long press has audio in place of 400 ms of its updates, and is still one key", () => {
  const [sender, receiver] = [senderAt(0), new KeyReceiver()];
  sender.pressKey("7", 1700, "long-press");
  const packets = frames(sender, 87);
  const updates = packets.filter(({ kind }) => kind === "key");

  expect(packets.map(({ kind }) => kind[0]).join("")).toBe("k".repeat(30) + "a".repeat(20) + "k".repeat(37));
  expect(updates.at(-1)).toMatchObject({ timestamp: 0, payload: writeKeyEvent(7, 1700 * 8, true) });
  expect(updates.flatMap((packet) => receiver.receive(packet) ?? [])).toEqual(["7"]);
});

test("a key can take the last one's timestamp, or go without its marker", () => {
  const sender = senderAt(0);
  for (const quirk of [undefined, "shared-timestamp", "no-marker"]) sender.pressKey("1", 20, quirk);

  expect(frames(sender, 9).filter((_, index) => index % 3 === 0)).toMatchObject([
    { timestamp: 0, marker: true },
    { timestamp: 0, marker: true },
    { timestamp: 960, marker: false },
  ]);
});

test("a key can go without its end bit, and still gives way to audio", () => {
  const sender = senderAt(0);
  sender.pressKey("1", 40, "no-end");
  const update = (durationTicks) => writeKeyEvent(1, durationTicks, false);

  expect(frames(sender, 5).map(({ payload }) => payload)).toEqual([...[160, 320, 320, 320].map(update), AUDIO]);
});
