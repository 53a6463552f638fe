// SRTP and SRTCP (RFC 3711). werift's has no replay window and no 32-bit tag, and loses count of a rollover in a long gap.
import { createCipheriv, createHmac, timingSafeEqual } from "node:crypto";
import { headerBytes } from "./packet.ts";

export const SUITES = ["AES_CM_128_HMAC_SHA1_80", "AES_CM_128_HMAC_SHA1_32"] as const;
/** A key of 16 bytes, then a salt of 14. */
export const MASTER_BYTES = 30;

export interface SrtpKey {
  suite: (typeof SUITES)[number];
  master: Buffer;
}

const RTCP_HEADER_BYTES = 8;
/** In both suites (RFC 4568 §6.2). */
const RTCP_TAG_BYTES = 10;
const ENCRYPTED_BIT = 2 ** 31;
const ROLLOVER = 2 ** 16;
const REPLAY_WINDOW = 128;
const MAX_SOURCES = 64;

/** §4.1.1. */
function keystream(key: Buffer, salt: Buffer, mixedIn: Buffer, data: Uint8Array): Buffer {
  const iv = mixedIn.map((byte, at) => byte ^ (salt[at] ?? 0));
  return createCipheriv("aes-128-ctr", key, iv).update(data);
}

/** The session keys for RTP or for RTCP (§4.3). */
class Cipher {
  readonly #key: Buffer;
  readonly #authKey: Buffer;
  readonly #salt: Buffer;

  constructor(master: Buffer, firstLabel: number) {
    const derive = (label: number, bytes: number) =>
      keystream(master.subarray(0, 16), master.subarray(16), Buffer.alloc(16).fill(label, 7, 8), Buffer.alloc(bytes));
    this.#key = derive(firstLabel, 16);
    this.#authKey = derive(firstLabel + 1, 20);
    this.#salt = derive(firstLabel + 2, 14);
  }

  /** Encrypts or decrypts all that follows the header. */
  apply(packet: Buffer, clearBytes: number, ssrc: number, index: number): Buffer {
    const position = Buffer.alloc(16);
    position.writeUInt32BE(ssrc, 4);
    position.writeUIntBE(index, 8, 6);
    const body = keystream(this.#key, this.#salt, position, packet.subarray(clearBytes));
    return Buffer.concat([packet.subarray(0, clearBytes), body]);
  }

  tag(packet: Buffer, trailer: number, bytes: number): Buffer {
    return createHmac("sha1", this.#authKey).update(packet).update(word(trailer)).digest().subarray(0, bytes);
  }
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** The packet indexes that each source has used (§3.3.2). */
class Indexes {
  readonly #sources = new Map<number, { highest: number; recent: Float64Array }>();

  /** The index nearest to the highest so far that ends in this sequence number (§3.3.1). */
  estimate(ssrc: number, sequence: number): number | undefined {
    const highest = this.#sources.get(ssrc)?.highest;
    if (highest === undefined) return undefined;
    const nearest = highest + (((sequence - highest) << 16) >> 16);
    return nearest < 0 ? sequence : nearest;
  }

  /** False if the index was used before, or is too old to tell. */
  use(ssrc: number, index: number): boolean {
    const source = this.#sources.get(ssrc) ?? { highest: index, recent: new Float64Array(REPLAY_WINDOW).fill(-1) };
    if (index <= source.highest - REPLAY_WINDOW || source.recent[index % REPLAY_WINDOW] === index) return false;
    source.recent[index % REPLAY_WINDOW] = index;
    source.highest = Math.max(source.highest, index);
    this.#sources.set(ssrc, source);
    const [oldest] = this.#sources.keys();
    if (oldest !== undefined && this.#sources.size > MAX_SOURCES) this.#sources.delete(oldest);
    return true;
  }
}

/** One direction of a call under one key. What is forged, damaged or replayed opens as undefined. */
export class Srtp {
  readonly #key: SrtpKey;
  readonly #rtp: Cipher;
  readonly #rtcp: Cipher;
  readonly #tagBytes: number;
  readonly #rtpIndexes = new Indexes();
  readonly #rtcpIndexes = new Indexes();
  #earlierIndexes: Indexes | undefined;
  #rtcpSent = 0;

  constructor(key: SrtpKey) {
    this.#key = key;
    this.#rtp = new Cipher(key.master, 0);
    this.#rtcp = new Cipher(key.master, 3);
    this.#tagBytes = key.suite.endsWith("_32") ? 4 : 10;
  }

  /** This very context, unless the key has changed. */
  withKey(key: SrtpKey): Srtp {
    if (key.suite === this.#key.suite && key.master.equals(this.#key.master)) return this;
    const next = new Srtp(key);
    next.#earlierIndexes = this.#rtpIndexes;
    return next;
  }

  sealRtp(packet: Buffer): Buffer {
    const [sequence, ssrc] = [packet.readUInt16BE(2), packet.readUInt32BE(8)];
    const index = this.#rtpIndexes.estimate(ssrc, sequence) ?? sequence;
    this.#rtpIndexes.use(ssrc, index);
    const sealed = this.#rtp.apply(packet, headerBytes(packet) ?? packet.length, ssrc, index);
    return Buffer.concat([sealed, this.#rtpTag(sealed, index)]);
  }

  openRtp(packet: Buffer): Buffer | undefined {
    const [sealed, tag] = [packet.subarray(0, -this.#tagBytes), packet.subarray(-this.#tagBytes)];
    const clearBytes = headerBytes(sealed);
    if (clearBytes === undefined) return undefined;
    const [sequence, ssrc] = [sealed.readUInt16BE(2), sealed.readUInt32BE(8)];
    const known = this.#rtpIndexes.estimate(ssrc, sequence);
    // A stream may have rolled over before it is first heard, and some senders keep their count under a new key.
    const guesses =
      known === undefined ? [sequence, sequence + ROLLOVER, this.#earlierIndexes?.estimate(ssrc, sequence)] : [known];
    const index = guesses.find((guess) => guess !== undefined && timingSafeEqual(tag, this.#rtpTag(sealed, guess)));
    if (index === undefined || !this.#rtpIndexes.use(ssrc, index)) return undefined;
    return this.#rtp.apply(sealed, clearBytes, ssrc, index);
  }

  sealRtcp(packet: Buffer): Buffer {
    const index = ++this.#rtcpSent;
    const sealed = this.#rtcp.apply(packet, RTCP_HEADER_BYTES, packet.readUInt32BE(4), index);
    const trailer = ENCRYPTED_BIT + index;
    return Buffer.concat([sealed, word(trailer), this.#rtcp.tag(sealed, trailer, RTCP_TAG_BYTES)]);
  }

  openRtcp(packet: Buffer): Buffer | undefined {
    const sealed = packet.subarray(0, -4 - RTCP_TAG_BYTES);
    if (sealed.length < RTCP_HEADER_BYTES) return undefined;
    const [ssrc, trailer] = [sealed.readUInt32BE(4), packet.readUInt32BE(sealed.length)];
    const index = trailer % ENCRYPTED_BIT;
    const isGenuine = timingSafeEqual(
      packet.subarray(-RTCP_TAG_BYTES),
      this.#rtcp.tag(sealed, trailer, RTCP_TAG_BYTES),
    );
    if (!isGenuine || !this.#rtcpIndexes.use(ssrc, index)) return undefined;
    return trailer < ENCRYPTED_BIT ? sealed : this.#rtcp.apply(sealed, RTCP_HEADER_BYTES, ssrc, index);
  }

  #rtpTag(sealed: Buffer, index: number): Buffer {
    return this.#rtp.tag(sealed, Math.floor(index / ROLLOVER), this.#tagBytes);
  }
}
