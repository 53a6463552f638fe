import dgram from "node:dgram";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../clock/system-clock.ts";
import { Peer } from "./peer.ts";

function recordsIn(datagram) {
  if (datagram.length === 0) return [];
  const record = { type: datagram[0], epoch: datagram.readUInt16BE(3), number: datagram.readUIntBE(5, 6) };
  return [record, ...recordsIn(datagram.subarray(13 + datagram.readUInt16BE(11)))];
}

test("a flight goes in one datagram, and no record's number is used twice, though a flight is lost", async () => {
  const sent = new Map();
  const send = dgram.Socket.prototype.send;
  let lost;
  const spy = vi.spyOn(dgram.Socket.prototype, "send").mockImplementation(function (datagram, ...to) {
    const records = datagram[0] >= 20 && datagram[0] < 64 ? recordsIn(datagram) : [];
    sent.set(this, [...(sent.get(this) ?? []), ...records]);
    if (!lost && records.some(({ type }) => type === 20)) lost = records;
    else send.call(this, datagram, ...to);
  });
  const [caller, callee] = [new Peer(systemClock, "127.0.0.1"), new Peer(systemClock, "127.0.0.1")];
  onTestFinished(() => Promise.all([caller.close(), callee.close()]).then(() => spy.mockRestore()));
  const channel = caller.connection.createDataChannel("chat");
  await callee.accept("offer", await caller.describe("offer"));
  await caller.accept("answer", await callee.describe("answer"));
  await Promise.all([caller.connected(), callee.connected()]);
  await vi.waitUntil(() => channel.readyState === "open", { timeout: 30_000 });
  for (let count = 0; count < 20; count++) channel.send("hello");
  await Promise.all([caller.close(), callee.close()]);

  expect(lost.map(({ type }) => type)).toEqual([22, 22, 22, 20, 22]);
  for (const records of sent.values()) {
    // A copy of the Finished is the one record that keeps its number.
    const finished = records.find(({ epoch }) => epoch === 1);
    const others = records.filter(({ type, epoch }) => epoch === 0 || type !== 22);
    const names = [finished, ...others].map(({ epoch, number }) => `${epoch} ${number}`);
    expect(new Set(names).size).toBe(names.length);
  }
});
