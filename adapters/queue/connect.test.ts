import fc from "fast-check";
import { expect, test } from "vitest";
import { queueAddress } from "./connect.ts";

test.each([
  ["redis://queue", { place: "queue:6379", options: { host: "queue", port: 6379, db: 0, tls: undefined } }],
  [" VALKEY://rig:pw@queue:7000/3\r\n", { place: "queue:7000", options: { db: 3, username: "rig", password: "pw" } }],
  ["rediss://queue.example", { options: { tls: { servername: "queue.example" } } }],
  ["rediss://[::1]:7000", { place: "[::1]:7000", options: { host: "::1", tls: { servername: undefined } } }],
])("%j is read as an address", (typed, address) => {
  expect(queueAddress(typed)).toMatchObject(address);
});

test("a password that is percent-encoded arrives whole, and one that is not never shows", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (noise) => {
    const password = `hunter${noise}`;
    const read = queueAddress(`redis://:${encodeURIComponent(password)}@queue`);
    expect([read.place, read.options.password]).toEqual(["queue:6379", password]);
    let shown: string;
    try {
      shown = queueAddress(`redis://:${noise}hunter@queue`).place;
    } catch (error) {
      shown = `${error.message} ${error.hint}`;
    }
    expect(shown).not.toContain("hunter");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  "queue:6379",
  "http://queue",
  "redis://",
  "redis://queue/zero",
  "redis://:a#b@queue",
  "redis://:100%@queue",
])("%s is refused", (typed) => {
  expect(() => queueAddress(typed)).toThrow("The queue's URL cannot be read.");
});
