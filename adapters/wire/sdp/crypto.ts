import { randomBytes } from "node:crypto";
import { MASTER_BYTES, type SrtpKey, SUITES } from "../rtp/srtp.ts";

/** One `a=crypto` line (RFC 4568). */
export interface Crypto extends SrtpKey {
  tag: number;
}

/** A fresh key for each suite. */
export function newCryptos(): Crypto[] {
  return SUITES.map((suite, index) => ({ tag: index + 1, suite, master: randomBytes(MASTER_BYTES) }));
}

export function writeCrypto({ tag, suite, master }: Crypto): string {
  return `${tag} ${suite} inline:${master.toString("base64")}`;
}

/** Passes over a line with several keys, a key index, or a parameter that changes or weakens the cipher. */
export function readCryptos(lines: string[] = []): Crypto[] {
  return lines.flatMap((line) => {
    const [, tag, name, key] =
      /^(\d{1,9}) (\w+) inline:([a-z\d+/]{40})(?:\|(?:2\^)?\d+)?(?: WSH=\d+| -\S+)*$/i.exec(line) ?? [];
    const suite = SUITES.find((one) => one === name?.toUpperCase());
    return suite && key ? [{ tag: Number(tag), suite, master: Buffer.from(key, "base64") }] : [];
  });
}
