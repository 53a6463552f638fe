import { networkInterfaces } from "node:os";
import { type IceConnection, RTCPeerConnection, RTCRtpCodecParameters, useOPUS } from "werift";
import type { Codec } from "../../../rig/model/telephony.ts";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import { FORMATS } from "./agreement.ts";

/** Consent is asked for every 4 to 6 s, so this is two checks in a row. */
export const CONSENT_TIMEOUT_MS = 13_000;
const CONSENT_POLL_MS = 1000;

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
