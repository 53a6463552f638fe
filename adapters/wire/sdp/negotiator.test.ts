import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSdp } from "./description.ts";
import { Negotiator } from "./negotiator.ts";

const SEEDED = { seed: 3264, numRuns: 300 };
const sdp = (...lines) =>
  ["v=0", "o=- 1 1 IN IP4 192.0.2.9", "s=-", "c=IN IP4 192.0.2.9", "t=0 0", ...lines].join("\n");
const local = () => new Negotiator({ host: "192.0.2.1", port: 20_000 }, ["PCMU", "PCMA"]);
const version = (text) => Number(/o=- \d+ (\d+)/.exec(text)[1]);

test("two ends agree on the offer's first codec, and on each other's address", () => {
  const endpoint = fc.record({
    host: fc.constantFrom("192.0.2.1", "2001:db8::1"),
    port: fc.integer({ min: 1, max: 65_535 }),
  });
  const agree = (a, b, codecs) => {
    const caller = new Negotiator(a, codecs);
    const answer = new Negotiator(b, ["PCMU", "PCMA"]).answer(caller.offer());
    expect(answer.agreement).toMatchObject({ remote: a, codec: codecs[0], keysType: 101, sending: true });
    expect(caller.accept(answer.sdp)).toMatchObject({ remote: b, codec: codecs[0], keysType: 101, sending: true });
  };
  fc.assert(fc.property(endpoint, endpoint, fc.shuffledSubarray(["PCMU", "PCMA"], { minLength: 1 }), agree), SEEDED);
});

test("an answer keeps every section, takes the offer's numbers and declines what it cannot use", () => {
  const { sdp: answer, agreement } = local().answer(
    sdp(
      "m=video 4002 RTP/AVP 96",
      "m=audio 4000 RTP/AVP 111 8 110 97",
      "c=IN IP6 2001:DB8:0:0::9",
      "a=rtpmap:111 opus/48000/2",
      "a=rtpmap:110 telephone-event/48000",
      "a=rtpmap:97 TELEPHONE-EVENT/8000/1",
    ),
  );
  expect(answer.match(/^m=.*/gm)).toEqual(["m=video 0 RTP/AVP 96", "m=audio 20000 RTP/AVP 8 97"]);
  expect(agreement).toMatchObject({ remote: { host: "2001:db8::9", port: 4000 }, codec: "PCMA", keysType: 97 });
});

test.each([
  ["a=sendonly", "recvonly", false],
  ["a=inactive", "inactive", false],
  ["a=recvonly", "sendonly", true],
  ["c=IN IP4 0.0.0.0", "sendrecv", false],
])("an offer with %s is answered %s", (line, direction, sending) => {
  const answer = local().answer(sdp("m=audio 4000 RTP/AVP 0", line));
  expect([parseSdp(answer.sdp)[0].direction, answer.agreement.sending]).toEqual([direction, sending]);
});

test("the version goes up only when the description changes", () => {
  const negotiator = local();
  const answers = [0, 0, 8].map((type) => negotiator.answer(sdp(`m=audio 4000 RTP/AVP ${type}`)).sdp);
  expect(answers.map(version)).toEqual([1, 1, 2]);
});

test.each(["4000 RTP/AVP 18", "4000 RTP/SAVP 0", "0 RTP/AVP 0", "70000 RTP/AVP 0", "x RTP/AVP 0", "4000 RTP/AVP"])(
  "m=audio %s cannot be used",
  (rest) => expect(local().accept(sdp(`m=audio ${rest}`))).toBeUndefined(),
);

test("a damaged offer is refused, or gives a port and payload types that can be sent", () => {
  const whole = local().offer();
  const damage = (at, length, text) => {
    const answer = local().answer(whole.slice(0, at) + text + whole.slice(at + length));
    if (!answer) return;
    const { remote, audioType, keysType = 0 } = answer.agreement;
    expect(remote.port > 0 && remote.port <= 65_535 && audioType < 128 && keysType < 128).toBe(true);
    expect(parseSdp(answer.sdp)).toBeDefined();
  };
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(6), fc.string({ unit: "binary-ascii", maxLength: 4 }), damage),
    SEEDED,
  );
});
