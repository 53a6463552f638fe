import type { WireInput } from "../../../rig/ports/wire.ts";
import type { SessionParts } from "./session.ts";

/** A key whose updates stop for this long is taken to have been let go. */
const RELEASED_MS = 200;

type Packet = Extract<WireInput, { type: "key-packet" }> & { atMs: number };
/** Whether a packet begins a new press. */
type KeyReader = (packet: Packet, previous: Packet | undefined) => boolean;

/** Faulty ways to tell presses apart. Each reads well-formed keys correctly. */
export const KEY_READERS = {
  byTimeout: (packet, previous) =>
    packet.timestamp !== previous?.timestamp || packet.atMs - previous.atMs > RELEASED_MS,
  byTimestamp: (packet, previous) => packet.timestamp !== previous?.timestamp,
  byMarker: (packet) => packet.marker,
} satisfies Record<string, KeyReader>;

/** The agent reads keys from their packets itself, in place of the channel. */
export function readingKeys(isNewPress: KeyReader): (healthy: SessionParts) => Partial<SessionParts> {
  return ({ wire, clock }) => {
    let previous: Packet | undefined;
    const listen = (listener: (input: WireInput) => void) =>
      wire.listen((input) => {
        if (input.type === "key-packet") {
          const packet = { ...input, atMs: clock.nowMs() };
          if (isNewPress(packet, previous)) listener({ type: "key", key: packet.key });
          previous = packet;
        } else if (input.type !== "key") listener(input);
      });
    return { wire: { ...wire, listen } };
  };
}
