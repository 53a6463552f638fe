import { tone } from "../../rig/conduct/tone-speech.testing.ts";
import { writePcap } from "../wire/capture/pcap.ts";
import { encodeMulaw } from "../wire/codecs/g711.ts";
import { writeRtp } from "../wire/rtp/packet.ts";
import { writeMessage } from "../wire/sip/message.ts";

export const ZERO_MS = Date.parse("2031-03-14T12:00:00Z");
const PHONE = { host: "192.0.2.1", port: 5060 };
const PBX = { host: "192.0.2.2", port: 5060 };

/** The packets of a call from PHONE to PBX, which is answered at `atMs`. Each side sends 500 ms of tone, at its own time. */
export function sipCall({
  id = "one",
  atMs = 0,
  ports = [4000, 6000],
  formats = "0 101",
  type = 0,
  status = 200,
} = {}) {
  const ends = [PHONE, PBX].map(({ host }, side) => ({ host, port: ports[side] }));
  const sdp = ({ host, port }) =>
    `v=0\r\nc=IN IP4 ${host}\r\nm=audio ${port} RTP/AVP ${formats}\r\na=rtpmap:101 telephone-event/8000\r\n`;
  const sip = (ms, by, start, cseq, body = "", more = []) => {
    const tags = ["<sip:+14155550132@192.0.2.1>;tag=a", `<sip:agent@192.0.2.2>${ms < 0 ? "" : ";tag=b"}`];
    if (by === 1 && start.method) tags.reverse();
    const headers = [
      ["Via", "SIP/2.0/UDP 192.0.2.1;branch=z9hG4bK1"],
      ["From", tags[0]],
      ["To", tags[1]],
      ["Call-ID", id],
      ["CSeq", cseq],
      ...more,
    ];
    const bytes = writeMessage({ uri: "sip:agent@192.0.2.2", reason: "So", ...start, headers, body });
    return { atMs: atMs + ms, from: [PHONE, PBX][by], to: [PBX, PHONE][by], bytes };
  };
  const rtp = (ms, by, fields) => ({
    ...{ atMs: atMs + ms, from: ends[by], to: ends[1 - by] },
    bytes: writeRtp({ ssrc: by + 1, marker: false, payloadType: type, ...fields }),
  });
  /** Its numbers and timestamps both wrap. `change` can alter each packet's fields and time. */
  const audio = (by, toneAtMs, change = () => ({})) =>
    Array.from({ length: 150 }, (_, index) => {
      const isLoud = 20 * index >= toneAtMs && 20 * index < toneAtMs + 500;
      const own = { sequence: 65_500 + index, timestamp: 2 ** 32 - 8000 + 160 * index, ms: 20 * index };
      const { ms, sequence, timestamp, ...rest } = { ...own, ...change(own, index) };
      const payload = encodeMulaw(tone(400, 20, 8000, isLoud ? 6000 : 0));
      return rtp(ms, by, { sequence: sequence & 0xffff, timestamp: timestamp >>> 0, payload, ...rest });
    });
  const setUp = [
    sip(-200, 0, { method: "INVITE" }, "1 INVITE", sdp(ends[0])),
    sip(0, 1, { status }, "1 INVITE", sdp(ends[1])),
  ];
  const bye = sip(4000, 1, { method: "BYE" }, "9 BYE", "", [["Reason", "Q.850;cause=16"]]);
  const media = [...audio(0, 400), ...audio(1, 2000)];
  return { sip, rtp, audio, setUp, bye, media, all: [...setUp, ...media, bye] };
}

export function pcapOf(packets) {
  const sorted = packets.toSorted((a, b) => a.atMs - b.atMs);
  const tapped = sorted.map(({ from, to, ...packet }) => ({ ...packet, direction: "sent", local: from, remote: to }));
  return Buffer.from(writePcap(tapped, ZERO_MS));
}
