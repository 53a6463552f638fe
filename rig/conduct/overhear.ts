import { samplesIn } from "../audio/clip.ts";
import { cardWords } from "../measure/cards.ts";
import { HealthWatch } from "../media/health-watch.ts";
import type { CallEvent, CallJob, Ending } from "../model/call.ts";
import { CONVERSATION_ENDED, type ContextEvent } from "../model/copilot.ts";
import { RigError } from "../model/errors.ts";
import { duration } from "../model/wording.ts";
import type { WordedConversation } from "../ports/caller.ts";
import type { Feed, Leg, LegEnded } from "../ports/channel.ts";
import { sleep } from "../ports/clock.ts";
import { FRAME_MS } from "../ports/wire.ts";
import type { Conducted, ConductParts } from "./conduct.ts";
import { endingOfFault } from "./ending.ts";
import { type Staged, type StagedLine, stage, tracksOf } from "./staging.ts";

/** What a copilot's call is to hold. It is made before dialling, so that the copilot never waits for the rig. */
export async function prepareConversation(
  job: CallJob,
  conversation: WordedConversation,
  { channel, synthesiser }: ConductParts,
): Promise<Staged> {
  const staged = await stage(conversation, channel.capabilities.sends === "audio" ? synthesiser : undefined);
  if (staged.lengthMs <= job.limits.callMs) return staged;
  throw new RigError({
    code: "bad-input",
    message: `The conversation lasts ${duration(staged.lengthMs)}, and a call may last ${duration(job.limits.callMs)}.`,
    hint: "Raise limits.callLength in the pack.",
  });
}

/** Plays a conversation to a copilot in real time, whatever it does, and keeps what it shows. */
export async function overhear(staged: Staged, leg: Leg, { clock, signal, onSaid }: ConductParts): Promise<Conducted> {
  const events: CallEvent[] = [];
  let ended: LegEnded | undefined;
  const reading = (async () => {
    for await (const event of leg.events) {
      if (event.type === "ended") ended = event;
      else if (event.type === "card" || event.type === "card-withdrawn") events.push(event);
      else if (event.type === "agent-heard" || event.type === "signal") events.push(event);
      if (event.type === "card") onSaid?.("agent", `[card] ${cardWords(event)}`);
    }
  })();
  const nowMs = () => clock.nowMs() - leg.originMs;
  const feed = (feed: Feed) => void leg.act({ type: "feed", feed });
  const { sampleRate } = leg;
  // Room for the tail to be drawn out.
  const mostMs = staged.lengthMs + 2 * staged.tailMs;
  const sound = sampleRate ? { sampleRate, ...tracksOf(staged, sampleRate, mostMs + FRAME_MS) } : undefined;
  const dueMs = (event: StagedLine | ContextEvent) =>
    event.type === "caller-turn" && !sound ? event.endMs : event.atMs;
  const waiting = staged.events.toSorted((a, b) => dueMs(b) - dueMs(a));
  const watch = new HealthWatch();
  let [frameMs, lateUntilMs] = [0, 0];
  let endMs = staged.lengthMs + staged.tailMs;

  for (; frameMs < endMs && !ended && !signal.aborted; frameMs += FRAME_MS) {
    await sleep(clock, frameMs - nowMs());
    const atMs = nowMs();
    // The frames that catch up after a stall are late for the same reason.
    const fromMs = Math.max(frameMs, lateUntilMs);
    watch.tick(Math.round(fromMs), atMs);
    if (atMs - frameMs >= FRAME_MS) {
      lateUntilMs = atMs;
      // A stall takes nothing from the copilot's last chance to show a card.
      if (atMs > staged.lengthMs) endMs = Math.min(mostMs, endMs + atMs - Math.max(fromMs, staged.lengthMs));
    }
    for (let next = waiting.at(-1); next && dueMs(next) <= frameMs; next = waiting.at(-1)) {
      waiting.pop();
      if (next.type === "context") feed({ type: "context", context: next.context });
      else if (!sound) feed({ type: "utterance", speaker: next.role, text: next.text });
      events.push(next.type === "context" ? { ...next, atMs } : sound ? next : { ...next, endMs: atMs });
      if (next.type === "caller-turn") onSaid?.("caller", next.text);
    }
    if (!sound) continue;
    const frame = [frameMs, frameMs + FRAME_MS].map((ms) => samplesIn(ms, sound.sampleRate));
    feed({
      type: "audio",
      customer: sound.customer.slice(...frame),
      representative: sound.representative.slice(...frame),
    });
  }

  await sleep(clock, 0);
  const stopped: Ending = signal.aborted
    ? { atMs: nowMs(), by: "caller", reason: "interrupted", detail: "The run was interrupted." }
    : { atMs: nowMs(), by: "caller", reason: "completed", detail: CONVERSATION_ENDED };
  const ending = ended ? (endingOfFault(ended) ?? dropped(ended)) : stopped;
  await leg.close();
  await reading;
  const played = (track: Int16Array) => track.slice(0, samplesIn(frameMs, sampleRate ?? 0));
  const [customer, heard] = sound ? [played(sound.customer), played(sound.representative)] : [];
  return {
    events: events.filter(({ atMs }) => atMs <= ending.atMs).sort((a, b) => a.atMs - b.atMs),
    health: watch.health,
    ending,
    ...(sampleRate && customer && heard && { tracks: { sampleRate, caller: customer, sent: customer, heard } }),
  };
}

function dropped({ atMs, by, detail }: LegEnded): Ending {
  return { atMs, by, reason: "dropped", detail: `The copilot left before the conversation ended. ${detail}` };
}
