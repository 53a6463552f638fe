import type { RTCDtlsTransport } from "werift";

// werift sends no DTLS alert, and misreads some encrypted ones.

const ALERT = 21;
const DTLS_1_2 = 0xfefd;
const RECORD_HEADER_BYTES = 13;
const WARNING = 1;
export const CLOSE_NOTIFY = 0;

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

/** What does not decrypt was not sent by the far end, and counts as empty. */
export function authentic(decrypt: () => Buffer): Buffer {
  try {
    return decrypt();
  } catch {
    return Buffer.alloc(0);
  }
}
