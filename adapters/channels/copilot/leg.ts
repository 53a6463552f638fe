import { CONVERSATION_ENDED } from "../../../rig/model/copilot.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Feed, Leg, LegEnded, LegEvent, Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { EventQueue } from "../../../rig/ports/event-queue.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { MessageReader } from "./messages.ts";

/** What carries the copilot protocol's messages: a WebSocket, or a user's adapter. */
export interface CopilotLink {
  /** Samples are stereo, customer first. */
  send(message: JsonObject | Int16Array): void;
  /** `onInput` is given the link's own remarks, and its end. */
  listen(onMessage: (message: JsonObject) => void, onInput: (input: WireInput) => void): void;
  hangUp(): Promise<void>;
}

export function copilotLeg(
  { callId, rung, settings: { sampleRate } }: Target<{ sampleRate: number }>,
  clock: Clock,
  link: CopilotLink,
): Leg {
  const originMs = clock.nowMs();
  const nowMs = () => clock.nowMs() - originMs;
  const events = new EventQueue<LegEvent>();
  const reader = new MessageReader();
  const end = (by: LegEnded["by"], how: LegEnded["how"], detail: string) =>
    events.end({ type: "ended", atMs: nowMs(), by, how, detail, health: { maxLateMs: 0, stalls: [] } });
  const close = () => {
    if (!events.ended) link.send({ type: "end" });
    end("caller", "hung-up", CONVERSATION_ENDED);
    return link.hangUp();
  };
  const isAudio = rung === "audio";
  link.send({ type: "start", callId, input: isAudio ? "audio" : "text", ...(isAudio && { sampleRate }) });
  link.listen(
    (message) => {
      const read = reader.read(message, nowMs());
      if (read?.type === "fault") end("caller", "protocol", read.detail);
      else if (read) events.push(read);
    },
    (input) => {
      if (input.type === "ended") end(input.how === "rig-fault" ? "caller" : "agent", input.how, input.detail);
      if (input.type === "signal") events.push({ ...input, atMs: nowMs() });
    },
  );
  return {
    originMs,
    ...(isAudio && { sampleRate }),
    events,
    play: () => {},
    act: async (action) => {
      if (action.type === "feed" && !events.ended) link.send(messageOf(action.feed));
    },
    close,
  };
}

function messageOf(feed: Feed): JsonObject | Int16Array {
  if (feed.type !== "audio") return feed;
  const { customer, representative } = feed;
  return new Int16Array(2 * customer.length).map((_, at) => (at % 2 === 0 ? customer : representative)[at >> 1] ?? 0);
}
