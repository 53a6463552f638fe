import { isRtcp, type RTCDtlsTransport, type RtcpPacket } from "werift";

// werift sends neither a DTLS alert nor an RTCP BYE, ignores a BYE, and misreads some encrypted alerts.

const ALERT = 21;
const DTLS_1_2 = 0xfefd;
const RECORD_HEADER_BYTES = 13;
const WARNING = 1;
export const CLOSE_NOTIFY = 0;

const RECEIVER_REPORT = 201;
const BYE = 203;

/** RFC 6347 §4.1. */
export async function sendCloseNotify({ dtls: socket, iceTransport }: RTCDtlsTransport): Promise<void> {
  if (!socket) return;
  const { epoch } = socket.dtls;
  const sequenceNumber = ++socket.dtls.recordSequenceNumber;
  const fields = { type: ALERT, version: DTLS_1_2, epoch, sequenceNumber };
  const body = socket.cipher.cipher.encrypt(socket.sessionType, Buffer.of(WARNING, CLOSE_NOTIFY), fields);
  const header = Buffer.alloc(RECORD_HEADER_BYTES);
  header.writeUInt8(ALERT, 0);
  header.writeUInt16BE(DTLS_1_2, 1);
  header.writeUInt16BE(epoch, 3);
  header.writeUIntBE(sequenceNumber, 5, 6);
  header.writeUInt16BE(body.length, 11);
  await iceTransport.connection.send(Buffer.concat([header, body]));
}

/** The description of an authentic alert in the datagram, if it ends the connection. */
export function closingAlert({ dtls: socket }: RTCDtlsTransport, datagram: Buffer): number | undefined {
  // RFC 7983: the first byte tells DTLS from media.
  if (!socket || (datagram[0] ?? 0) > 63) return undefined;
  for (let rest = datagram; rest.length >= RECORD_HEADER_BYTES; ) {
    const record = rest.subarray(0, RECORD_HEADER_BYTES + rest.readUInt16BE(11));
    rest = rest.subarray(record.length);
    if (record[0] !== ALERT) continue;
    const fields = {
      type: ALERT,
      version: DTLS_1_2,
      epoch: record.readUInt16BE(3),
      sequenceNumber: record.readUIntBE(5, 6),
    };
    const body = record.subarray(RECORD_HEADER_BYTES);
    const [level, description] = authentic(() => socket.cipher.cipher.decrypt(socket.sessionType, body, fields));
    if (description === CLOSE_NOTIFY || (level ?? WARNING) > WARNING) return description;
  }
  return undefined;
}

/** RFC 3550 §6.1: a compound packet starts with a report, even an empty one. */
export async function sendBye(transport: RTCDtlsTransport, ssrc: number): Promise<void> {
  const packet = (count: number, type: number) => {
    const bytes = Buffer.of(0x80 | count, type, 0, 1, 0, 0, 0, 0);
    bytes.writeUInt32BE(ssrc, 4);
    return { serialize: () => bytes } as unknown as RtcpPacket;
  };
  await transport.sendRtcp([packet(0, RECEIVER_REPORT), packet(1, BYE)]);
}

/** The sources that an authentic BYE in the datagram names. */
export function leavingSources(transport: RTCDtlsTransport, datagram: Buffer): number[] {
  if (!isRtcp(datagram)) return [];
  const sources: number[] = [];
  for (let rest = authentic(() => transport.srtcp.decrypt(datagram)); rest.length >= 4; ) {
    const packet = rest.subarray(0, 4 + 4 * rest.readUInt16BE(2));
    rest = rest.subarray(packet.length);
    const count = packet[1] === BYE ? packet.readUInt8(0) & 0x1f : 0;
    for (let at = 4; at <= 4 * count && at + 4 <= packet.length; at += 4) sources.push(packet.readUInt32BE(at));
  }
  return sources;
}

/** What does not decrypt was not sent by the far end, and counts as empty. */
function authentic(decrypt: () => Buffer): Buffer {
  try {
    return decrypt();
  } catch {
    return Buffer.alloc(0);
  }
}
