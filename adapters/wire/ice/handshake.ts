// Mends for werift's DTLS handshake.
import { DtlsClient, type IceConnection, type RTCDtlsTransport } from "werift";

const MAX_EARLY_DATAGRAMS = 256;
const MAX_HANDSHAKE_RECORDS = 1000;
const MAX_DATAGRAM_BYTES = 1200;
const CHANGE_CIPHER_SPEC = 20;
const HANDSHAKE = 22;

/** Call it before ICE connects. */
export function mendHandshake(transport: RTCDtlsTransport): void {
  replayEarlyDatagrams(transport);
  startWithoutDelay(transport);
  sendFlightsWhole(transport.iceTransport.connection);
  skipUsedRecordNumbers(transport);
}

/**
 * As a client, werift waits 100 ms for the far end's ICE. That is not needed once the far end has made a check of its
 * own, or makes none, and an agent behind a PBX is already speaking.
 */
function startWithoutDelay(transport: RTCDtlsTransport): void {
  const ice = transport.iceTransport.connection;
  const start = () => {
    const client = transport.dtls;
    if (!(client instanceof DtlsClient) || !(ice.remoteIsLite || ice.nominated?.requestsReceived)) return;
    const started = client.connect();
    started.catch(() => {});
    client.connect = () => started;
  };
  transport.onStateChange.subscribe((state) => state === "connecting" && queueMicrotask(start));
}

/**
 * werift sends each record in a datagram of its own, and resends it under the same number. So a record that overtakes
 * another is dropped as early, each copy is dropped as a replay, and the handshake never ends (RFC 6347 §4.2.4).
 */
function sendFlightsWhole(ice: IceConnection): void {
  const send = ice.send.bind(ice);
  let flight: Buffer[] = [];
  let recordNumber = 0;
  const flush = () => {
    if (flight.length > 0) send(Buffer.concat(flight)).catch(() => {});
    flight = [];
  };
  const gather = async (given: Buffer) => {
    const record = Buffer.from(given);
    // In a later epoch, the number is sealed into the record.
    if (record.readUInt16BE(3) === 0) record.writeUIntBE(recordNumber++, 5, 6);
    if (flight.reduce((bytes, { length }) => bytes + length, record.length) > MAX_DATAGRAM_BYTES) flush();
    flight.push(record);
    queueMicrotask(flush);
  };
  ice.send = (datagram) =>
    datagram[0] === HANDSHAKE || datagram[0] === CHANGE_CIPHER_SPEC ? gather(datagram) : send(datagram);
}

/**
 * werift drops what comes before it is ready. The far end is often ready first, which would cost
 * a retransmission of the handshake, or the first packets of a greeting.
 */
function replayEarlyDatagrams(transport: RTCDtlsTransport): void {
  const { onData } = transport.iceTransport.connection;
  const early: Buffer[] = [];
  onData.subscribe((datagram) => {
    const isMedia = (datagram[0] ?? 0) >= 128;
    const dropped = transport.state === "new" || (transport.state === "connecting" && isMedia);
    if (dropped && early.length < MAX_EARLY_DATAGRAMS) early.push(datagram);
  });
  transport.onStateChange.subscribe(() =>
    queueMicrotask(() => {
      for (const datagram of early.splice(0)) deliver(datagram);
    }),
  );
  function deliver(datagram: Buffer): void {
    try {
      onData.execute(datagram);
    } catch {
      // werift throws on a malformed datagram, which its own socket drops in the same way.
    }
  }
}

/**
 * werift numbers DTLS records from 1 again after its Finished, so that one of the next few repeats that number and is
 * dropped as a replay. It could be the close_notify, which is sent only once.
 */
function skipUsedRecordNumbers(transport: RTCDtlsTransport): void {
  transport.onStateChange.subscribe((state) => {
    if (state === "connected" && transport.dtls) transport.dtls.dtls.recordSequenceNumber += MAX_HANDSHAKE_RECORDS;
  });
}

/**
 * Ends werift's retransmissions of an unfinished handshake, which would keep the thread alive.
 * The count is frozen, because a client that has yet to start would reset it.
 */
export function stopHandshake({ dtls: socket }: RTCDtlsTransport): void {
  if (socket) Object.defineProperty(socket.dtls, "flight", { get: () => Number.POSITIVE_INFINITY, set() {} });
}
