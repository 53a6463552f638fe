import fc from "fast-check";
import { expect, test } from "vitest";
import { CODECS } from "../../../rig/model/telephony.ts";
import { parseSdp } from "./description.ts";
import { Negotiator } from "./negotiator.ts";

const SEEDED = { seed: 3264, numRuns: 300 };
const sdp = (...lines) =>
  ["v=0", "o=- 1 1 IN IP4 192.0.2.9", "s=-", "c=IN IP4 192.0.2.9", "t=0 0", ...lines].join("\n");
const local = (settings = {}) => new Negotiator({ host: "192.0.2.1", port: 20_000 }, settings);
const KEY = "inline:d0RmdmcmVCspeEc3QGZiNWpVLFJhQX1cfHAwJSoj";
const secure = (crypto) => sdp("m=audio 4000 RTP/SAVP 0", `a=crypto:${crypto}`);
const version = (text) => Number(/o=- \d+ (\d+)/.exec(text)[1]);

test("two ends agree on the offer's first codec, and on each other's address", () => {
  const endpoint = fc.record({
    host: fc.constantFrom("192.0.2.1", "2001:db8::1"),
    port: fc.integer({ min: 1, max: 65_535 }),
  });
  const agree = (a, b, codecs) => {
    const caller = new Negotiator(a, { codecs });
    const answer = new Negotiator(b).answer(caller.offer());
    const agreed = {
      audio: { name: codecs[0] },
      keys: { clockRate: codecs[0] === "opus" ? 48_000 : 8000 },
      sending: true,
    };
    expect(answer.agreement).toMatchObject({ remote: a, ...agreed });
    expect(caller.accept(answer.sdp)).toMatchObject({ remote: b, ...agreed });
  };
  fc.assert(fc.property(endpoint, endpoint, fc.shuffledSubarray([...CODECS], { minLength: 1 }), agree), SEEDED);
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
  expect(agreement).toMatchObject({
    remote: { host: "2001:db8::9", port: 4000 },
    audio: { name: "PCMA" },
    keys: { type: 97 },
  });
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
  const whole = `${local({ codecs: CODECS, srtp: true }).offer()}a=rtcp:4001 IN IP4 192.0.2.7\r\na=maxptime:40\r\n`;
  const damage = (at, length, text) => {
    const answer = local({ codecs: CODECS }).answer(whole.slice(0, at) + text + whole.slice(at + length));
    if (!answer) return;
    const { remote, remoteRtcp, audio, keys, packetMs } = answer.agreement;
    expect([remote, remoteRtcp].every(({ port }) => Number.isInteger(port) && port > 0 && port <= 65_535)).toBe(true);
    expect(audio.type < 128 && (keys?.type ?? 0) < 128).toBe(true);
    expect([10, 20, 30, 40, 50, 60]).toContain(packetMs);
    expect(parseSdp(answer.sdp)).toBeDefined();
  };
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(6), fc.string({ unit: "binary-ascii", maxLength: 4 }), damage),
    SEEDED,
  );
});

test.each([
  [undefined, "0", ["a=ptime:30"], 30],
  [undefined, "0", ["a=ptime:200"], 60],
  [undefined, "0", ["a=ptime:nonsense"], 20],
  [undefined, "111", ["a=rtpmap:111 opus/48000/2", "a=ptime:30"], 20],
  ["40ms", "0", ["a=ptime:20"], 40],
  ["60ms", "0", ["a=maxptime:30"], 30],
])("with packetTime %s, type %s and %j give packets of %d ms", (packetTime, type, lines, packetMs) => {
  const negotiator = local({ codecs: CODECS, packetTime });
  expect(negotiator.accept(sdp(`m=audio 4000 RTP/AVP ${type}`, ...lines))).toMatchObject({ packetMs });
});

test.each(["info", "tones"])("keys as %s leave telephone events out of the offer", (keys) => {
  expect(local({ keys }).offer()).toContain("m=audio 20000 RTP/AVP 0 8\r\n");
});

test("a later offer never gives a number a second meaning", () => {
  const negotiator = local();
  negotiator.answer(sdp("m=audio 4000 RTP/AVP 0 111", "a=rtpmap:111 telephone-event/8000"));
  expect(negotiator.offer({ codec: "opus" })).toContain("a=rtpmap:96 opus/48000/2");
  expect(negotiator.offer({ codec: "G722" })).toContain("RTP/AVP 9 111\r\n");
});

test("an offer of SRTP is answered with the first suite that is known, under its tag and a key of our own", () => {
  const offer = `${secure(`1 F8_128_HMAC_SHA1_80 ${KEY}`)}\na=crypto:5 AES_CM_128_HMAC_SHA1_32 ${KEY}|2^31`;
  const { sdp: answer } = local().answer(offer);
  expect(answer.match(/^a=crypto.*inline:/gm)).toEqual(["a=crypto:5 AES_CM_128_HMAC_SHA1_32 inline:"]);
  expect(answer).not.toContain(KEY);
});

test.each([
  sdp("m=audio 4000 RTP/AVP 0"),
  sdp("m=audio 4000 RTP/SAVP 0"),
  secure(`1 AES_CM_128_HMAC_SHA1_80 ${KEY} UNENCRYPTED_SRTP`),
  secure(`1 AES_CM_128_HMAC_SHA1_80 ${KEY}|2^20|1:4`),
  secure(`1 AES_CM_128_HMAC_SHA1_80 ${KEY.slice(0, -4)}`),
])("a call that is to be encrypted, or has been, never goes on in the clear (%#)", (description) => {
  const [required, begun] = [local({ srtp: true }), local()];
  expect(begun.answer(secure(`1 AES_CM_128_HMAC_SHA1_80 ${KEY}`)).agreement.srtp).toBeDefined();
  for (const negotiator of [required, begun]) {
    expect([negotiator.accept(description), negotiator.answer(description)]).toEqual([undefined, undefined]);
    expect(negotiator.problem).toBe("it has no SRTP key that can be used, and this call must be encrypted");
  }
});
