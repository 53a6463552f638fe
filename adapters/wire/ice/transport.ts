import { networkInterfaces } from "node:os";
import { type IceConnection, type RTCDtlsTransport, RTCPeerConnection, RTCRtpCodecParameters, useOPUS } from "werift";
import type { Codec } from "../../../rig/model/telephony.ts";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import { FORMATS } from "./agreement.ts";

/** Consent is asked for every 4 to 6 s, so this is two checks in a row. */
export const CONSENT_TIMEOUT_MS = 13_000;
const CONSENT_POLL_MS = 1000;
const MAX_EARLY_DATAGRAMS = 256;
const MAX_HANDSHAKE_RECORDS = 1000;

/** `hosts` are the addresses of this machine that are offered. STUN and TURN are left to `Candidates`. */
export function createConnection(hosts: "all" | "loopback" | "none", codecs: readonly Codec[]): RTCPeerConnection {
  const voices = codecs.map((codec) => {
    const { type: payloadType, clockRate } = FORMATS[codec];
    if (codec === "opus") return useOPUS({ payloadType });
    return new RTCRtpCodecParameters({ mimeType: `audio/${codec}`, clockRate, payloadType });
  });
  const keys = [...new Map(codecs.map((codec) => [FORMATS[codec].keyType, FORMATS[codec].clockRate]))].map(
    ([payloadType, clockRate]) =>
      new RTCRtpCodecParameters({ mimeType: "audio/telephone-event", clockRate, payloadType, parameters: "0-15" }),
  );
  return new RTCPeerConnection({
    iceServers: [],
    bundlePolicy: "max-bundle",
    codecs: { audio: [...voices, ...keys], video: [] },
    iceUseIpv4: hosts === "all",
    iceUseIpv6: hosts === "all",
    iceAdditionalHostAddresses: hosts === "loopback" ? ["127.0.0.1"] : undefined,
    iceInterfaceAddresses: hosts === "loopback" ? { udp4: "127.0.0.1" } : undefined,
  });
}

/** Opens a socket for each other IPv4 address. After the offer, the far end learns of them from their checks. */
export async function leaveLoopback(ice: IceConnection): Promise<void> {
  const addresses = Object.values(networkInterfaces())
    .flatMap((entries) => entries ?? [])
    .filter(({ family, internal }) => family === "IPv4" && !internal)
    .map(({ address }) => address);
  ice.options.interfaceAddresses = undefined;
  // werift has no public way to gather more without changing the credentials.
  const gatherer = ice as unknown as { getCandidatePromises(addresses: string[]): Promise<unknown>[] };
  await Promise.all(gatherer.getCandidatePromises(addresses));
}

/**
 * werift drops what comes before it is ready. The far end is often ready first, which would cost
 * a retransmission of the handshake, or the first packets of a greeting.
 */
export function replayEarlyDatagrams(transport: RTCDtlsTransport): void {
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
export function skipUsedRecordNumbers(transport: RTCDtlsTransport): void {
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

/** Calls `onLost` once neither media nor an answer to a consent check has come for `CONSENT_TIMEOUT_MS`. */
export function watchConsent(ice: IceConnection, clock: Clock, onLost: () => void): Cancel {
  let lastCount = -1;
  // Counted in polls, so that a stall of this thread is not taken for the far end's silence.
  let quietMs = 0;
  const poll = () => {
    const count = ice.checkList.reduce((sum, pair) => sum + pair.packetsReceived + pair.responsesReceived, 0);
    quietMs = count === lastCount ? quietMs + CONSENT_POLL_MS : 0;
    lastCount = count;
    if (quietMs >= CONSENT_TIMEOUT_MS || ice.state === "failed") onLost();
    else cancel = after(clock, CONSENT_POLL_MS, poll);
  };
  let cancel = after(clock, CONSENT_POLL_MS, poll);
  return () => cancel();
}
