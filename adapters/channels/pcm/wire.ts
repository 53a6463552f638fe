import type { JsonObject } from "../../../rig/model/values.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import type { Link } from "../../wire/websocket/link.ts";
import { remarkOnWavHeader } from "../../wire/websocket/playback.ts";
import { bytesOf, SampleReader } from "./samples.ts";

/** What both ends share. `onEvent` gets the events that only one end reads. */
export function pcmWire(link: Link, sampleRate: number, onEvent: (event: JsonObject) => void): Wire {
  const reader = new SampleReader();
  link.read({
    bytes(bytes) {
      remarkOnWavHeader(link, bytes);
      const samples = reader.read(bytes);
      if (samples.length > 0) link.post({ type: "stream", samples });
    },
    event(event) {
      if (event.type === "text" || event.type === "transcript") {
        if (typeof event.text !== "string") link.remark(`A ${event.type} event with no text was ignored.`);
        else if (event.type === "text" || event.final !== false) link.post({ type: event.type, text: event.text });
      } else if (event.type === "clear") {
        reader.reset();
        link.post({ type: "clear" });
      } else onEvent(event);
    },
  });
  return {
    sampleRate,
    sendDelayMs: 0,
    carrier: "stream",
    listen: (listener) => link.listen(listener),
    pack(frame) {
      const bytes = bytesOf(frame);
      return () => link.send(bytes);
    },
    hangUp: () => link.hangUp({ type: "hangup" }),
  };
}
