import { expect, test } from "vitest";
import { envelopeIn, Link } from "./link.ts";
import { newIdentity } from "./seal.ts";

/** Two ends of a link, with a queue between them whose messages wait until the test delivers them. */
function linked() {
  const [waiting, parcels, heard] = [[], new Map(), []];
  const post = {
    send: (to, bytes) => waiting.push({ to, bytes }),
    deposit: async (bytes) => parcels.set("key", bytes) && "key",
    collect: async (key) => parcels.get(key),
  };
  const ends = [newIdentity(), newIdentity()];
  const calls = { note: (text) => heard.push(text) };
  const [near, far] = ends.map(
    (self, index) =>
      new Link({ linkId: "link", self, peerId: ends[1 - index].id, post, clock: { nowMs: () => 0 } }, calls),
  );
  const deliver = ({ to, bytes }) => (to === ends[0].id ? near : far).receive(envelopeIn(bytes));
  return { near, far, waiting, parcels, heard, deliver };
}

test("a message that the queue repeats is acted on once, and the queue cannot read it", () => {
  const { near, waiting, heard, deliver } = linked();
  near.tell("note", "the first");
  near.tell("note", "the second");

  for (const index of [0, 0, 1, 0, 1]) deliver(waiting[index]);

  expect(heard).toEqual(["the first", "the second"]);
  expect(waiting[0].bytes.includes("the first")).toBe(false);
});

test("after a message is lost nothing more is acted on, and what was asked is rejected", async () => {
  const { near, far, waiting, heard, deliver } = linked();
  near.tell("note", "lost");
  near.tell("note", "too soon");
  const asked = far.ask("note", "unanswered");

  for (const index of [1, 0]) deliver(waiting[index]);

  expect(heard).toEqual([]);
  await expect(asked).rejects.toThrow("has closed");
});

test("a recording goes round the inbox sealed, and arrives whole or not at all", async () => {
  const { near, far, parcels } = linked();
  const value = { words: "my PIN", samples: Int16Array.from({ length: 50_000 }, (_, index) => index * 7919) };

  const parcel = await near.wrap(value);

  expect(parcel).toEqual({ key: "key" });
  expect(await far.unwrap(parcel)).toEqual(value);
  parcels.get("key")[100] ^= 1;
  await expect(far.unwrap(parcel)).rejects.toThrow();
  parcels.clear();
  await expect(far.unwrap(parcel)).rejects.toThrow("The queue lost");
});
