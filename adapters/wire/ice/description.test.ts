import fc from "fast-check";
import { expect, test } from "vitest";
import { agreementIn } from "./agreement.ts";
import { candidateHosts, candidatesIn, isUsableCandidate, withCandidates } from "./description.ts";
import { parseIceUrl } from "./servers.ts";

const candidateAt = (host, port = 9) => `a=candidate:1 1 udp 1 ${host} ${port} typ host`;
const audio = (types, ...lines) => ["v=0", `m=audio 9 UDP/TLS/RTP/SAVPF ${types}`, ...lines, ""].join("\r\n");

test("candidates with an IP address are usable, and those with a name or no port are not", () => {
  fc.assert(
    fc.property(fc.oneof(fc.ipV4(), fc.ipV6()), fc.domain(), (address, name) => {
      const lines = [candidateAt(address), candidateAt(name), candidateAt(address, 0), candidateAt(address, 65536)];
      expect(lines.filter(isUsableCandidate)).toEqual([lines[0]]);
    }),
    { seed: 1 },
  );
});

test("candidates are replaced in every section", () => {
  const before = audio("0", candidateAt("192.0.2.1"), "a=end-of-candidates", "m=application 9 x y");
  const after = withCandidates(before, [candidateAt("192.0.2.2")]);
  expect([candidateHosts(after), candidatesIn(after).length]).toEqual([["192.0.2.2"], 2]);
  expect(after).not.toContain("end-of-candidates");
});

test("the far end's first codec of ours is agreed, with the keys that share its clock", () => {
  const keys = ["a=rtpmap:110 telephone-event/48000", "a=rtpmap:101 telephone-event/8000"];
  const sdp = audio("18 8 96 110 101", "a=rtpmap:96 OPUS/48000/2", ...keys, "a=sendonly");
  expect(agreementIn(sdp, ["opus", "PCMA"])).toMatchObject({ codec: "PCMA", audioType: 8, keys: { type: 101 } });
  expect(agreementIn(sdp, ["opus"])).toMatchObject({ audioType: 96, keys: { type: 110 }, direction: "sendonly" });
  expect(() => agreementIn(sdp, ["PCMU"])).toThrow("no PCMU");
});

test("whatever else a description holds, the agreed type is one that it lists", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(300)), fc.array(fc.string()), (types, lines) => {
      const { audioType } = agreementIn(audio([...types, 8].join(" "), ...lines), ["PCMU", "PCMA"]);
      expect(audioType).toBe([...types, 8].find((type) => type === 0 || type === 8));
    }),
    { seed: 1 },
  );
});

test.each([
  ["stun:example.org", { kind: "STUN", host: "example.org", port: 3478, transport: "UDP" }],
  ["TURN://[::1]:80?transport=TCP", { kind: "TURN", host: "::1", port: 80, transport: "TCP" }],
  ["turns:example.org?transport=tcp", { kind: "TURN", host: "example.org", port: 5349, transport: "TLS" }],
  ["turns:example.org?transport=udp", undefined],
  ["turn:ann:hush@example.org", undefined],
  ["example.org:3478", undefined],
])("the ICE server %s", (url, server) => {
  expect(parseIceUrl(url)).toEqual(server);
});

test("an ICE server has a port that can be used, or is refused", () => {
  fc.assert(
    fc.property(fc.domain(), fc.nat(200_000), (host, port) => {
      expect(parseIceUrl(`turn:${host}:${port}`)?.port).toBe(port > 0 && port <= 0xffff ? port : undefined);
    }),
    { seed: 1 },
  );
});
