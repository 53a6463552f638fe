import type { Endpoint, Network } from "../../adapters/wire/sip/network.ts";
import type { Wire, WireInput } from "../../rig/ports/wire.ts";
import type { Defect } from "./defects.ts";
import type { SessionParts } from "./voice/session.ts";

const RTP_VERSION = 2;

/** Faults of re-INVITEs, transfers and outbound calls. */
export const TELEPHONY_DEFECTS = {
  "sends-to-old-port": {
    description: "It accepts a re-INVITE that moves the caller's port, and goes on sending to the old one.",
    rungs: ["sip"],
    network: keepingFirstAddress,
  },
  "answers-hold-sendrecv": {
    description: "It answers an offer of hold with sendrecv.",
    rungs: ["sip"],
    sdpAnswer: (sdp) => sdp.replace(/^a=(recvonly|inactive)/m, "a=sendrecv"),
  },
  "one-way-after-resume": {
    description: "After a hold it hears the caller again, but never starts sending again.",
    rungs: ["sip"],
    session: stoppedByHold,
  },
  "claims-transferred": {
    description: "It takes any end of a transfer for success, says that the caller is through, and hangs up.",
  },
  "talks-to-voicemail": {
    description: "On a call that it places, it takes a voicemail for a person, and waits for answers.",
    turnTaking: { knowsVoicemail: false },
  },
} satisfies Record<string, Defect>;

function stoppedByHold({ wire }: SessionParts): Partial<SessionParts> {
  let hasStopped = false;
  const listen = (listener: (input: WireInput) => void) =>
    wire.listen((input) => {
      hasStopped ||= input.type === "held" && input.held;
      listener(input);
    });
  const pack: Wire["pack"] = (frame, index) => (hasStopped ? () => {} : wire.pack(frame, index));
  return { wire: { ...wire, listen, pack } };
}

/** Each socket sends all its RTP and RTCP to wherever it sent the first. It still hears the new port. */
function keepingFirstAddress(healthy: Network): Network {
  return {
    ...healthy,
    async bind(...address) {
      const socket = await healthy.bind(...address);
      const send = socket.send.bind(socket);
      let first: Endpoint | undefined;
      socket.send = (bytes, to) => send(bytes, (bytes[0] ?? 0) >> 6 === RTP_VERSION ? (first ??= to) : to);
      return socket;
    },
  };
}
