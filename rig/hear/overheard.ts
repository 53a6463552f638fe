import type { CallLog } from "../model/call.ts";
import type { CallerTurn, Hearing } from "../model/hearing.ts";
import { sentencesOf } from "../words/dialogue.ts";
import { sharedWords } from "../words/overlap.ts";

/** A transcript is taken to be of one of this many lines before it. */
const RECENT_LINES = 4;

/** The rig spoke for both sides of a copilot's call, so neither is the agent, and no word needs recognising. */
export function readConversation({ events, job }: CallLog): Hearing {
  const turns: CallerTurn[] = [];
  for (const event of events) {
    if (event.type === "caller-turn") {
      const { atMs, endMs, text, kind, role } = event;
      turns.push({ speaker: "caller", role, startMs: atMs, endMs, text, kind, expectsAnswer: false });
    }
    // A copilot that was sent text has only echoed it.
    if (event.type !== "agent-heard" || job.channel.rung === "text") continue;
    const recent = turns.slice(-RECENT_LINES).reverse();
    // One that lags may send several lines as one.
    for (const sentence of sentencesOf(event.text)) {
      const fit = ({ text }: CallerTurn) => sharedWords(sentence, text) + sharedWords(text, sentence);
      const [best] = recent.toSorted((a, b) => fit(b) - fit(a));
      if (best && fit(best) > 0) best.heardAs = [best.heardAs, sentence].filter(Boolean).join(" ");
    }
  }
  return { engine: "text", turns, noises: [] };
}
