import { stage } from "../../../rig/conduct/staging.ts";
import { readConversation } from "../../../rig/hear/overheard.ts";
import type { CallEvent, CallJob, CallLog } from "../../../rig/model/call.ts";
import { groupBy } from "../../../rig/model/collections.ts";
import { CONVERSATION_ENDED, type ConversationSpec } from "../../../rig/model/copilot.ts";
import { wordedConversation } from "../../caller/conversation.ts";
import { addRequest, type Request } from "../requests.ts";
import type { Setting } from "../setting.ts";
import { edited, type Specimen } from "../specimen.ts";
import { cardEvents, type Subject } from "./sound-cards.ts";

/** The conversation as text, played to a copilot that says what it hears, makes these requests and shows nothing. */
export async function overheard(job: CallJob, conversation: ConversationSpec, requests: Request[]): Promise<Specimen> {
  const staged = await stage(wordedConversation(conversation, job.caller.facts, { voice: "", rate: 1 }, job.language));
  const lines = staged.events.filter((event) => event.type === "caller-turn");
  const echoes = lines.map(({ endMs, text }): CallEvent => ({ type: "agent-heard", atMs: endMs, text }));
  const record: CallLog = {
    ...{ origin: "simulated", job, attempt: 1, startedAt: `${job.today}T12:00:00.000Z` },
    events: [...staged.events, ...echoes].sort((a, b) => a.atMs - b.atMs),
    health: { maxLateMs: 0, stalls: [] },
    ending: { atMs: staged.lengthMs + staged.tailMs, by: "caller", reason: "completed", detail: CONVERSATION_ENDED },
  };
  const specimen = { record, hearing: readConversation(record) };
  for (const [at, request] of requests.entries()) addRequest(specimen, request, (lines[0]?.endMs ?? 0) + at);
  return specimen;
}

export function withCards(bare: Specimen, subjects: Subject[], setting: Setting): Specimen {
  return edited(bare, ({ record }) => record.events.push(...cardEvents(subjects, setting, bare.record)));
}

/** Other words for a card, one card for all that a cue asks, or one card fewer. */
export function* otherSubjects(subjects: Subject[]): Generator<Subject[]> {
  for (const [at, subject] of subjects.entries()) {
    for (const name of subject.about.slice(1))
      yield subjects.with(at, { ...subject, about: [name, ...subject.about.filter((each) => each !== name)] });
  }
  yield [...groupBy(subjects, ({ fromMs }) => fromMs)].map(([fromMs, group]) => ({
    about: [group.map(({ about }) => about[0]).join("; ")],
    fromMs,
  }));
  for (const [at, { isOptional }] of subjects.entries()) if (isOptional) yield subjects.toSpliced(at, 1);
}
