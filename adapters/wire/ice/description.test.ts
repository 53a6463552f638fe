import fc from "fast-check";
import { expect, test } from "vitest";
import { candidateHosts, MAX_CANDIDATES, usableDescription } from "./description.ts";

const BASE = "v=0\nm=audio 9 UDP/TLS/RTP/SAVPF 111\na=rtpmap:111 opus/48000/2\na=ice-pwd:x\na=fingerprint:sha-256 AB\n";
const withHosts = (hosts) => BASE + hosts.map((host, at) => `a=candidate:${at} 1 udp 1 ${host} 9 typ host\n`).join("");

test("candidates with an IP address are kept, and those with a name are not", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.oneof(fc.ipV4(), fc.ipV6())), fc.array(fc.domain()), (addresses, names) => {
      expect(candidateHosts(usableDescription(withHosts([...names, "a.local", ...addresses])))).toEqual(addresses);
    }),
    { seed: 1 },
  );
});

test("too many candidates are refused", () => {
  expect(() => usableDescription(withHosts(Array(MAX_CANDIDATES + 1).fill("127.0.0.1")))).toThrow("candidates");
});
