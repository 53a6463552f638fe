import type { Conducted } from "../conduct/conduct.ts";
import type { CallEvent } from "../model/call.ts";
import { checksIn } from "../model/conditions.ts";
import type { CheckSpec, Pack } from "../model/pack.ts";

type Conceal = (text: string) => string;

/** The call, with the agent file's secrets taken out of what its signalling said. */
export function concealed({ events, ending, ...rest }: Conducted, pack: Pack, conceal: Conceal): Conducted {
  const comparesHosts = pack.requirements.flatMap(({ check }) => checksIn(check)).some(namesHost);
  const safe = (event: CallEvent): CallEvent => {
    if (event.type === "signal") return { ...event, summary: conceal(event.summary) };
    // What a check compares must stay as the agent gave it.
    if (event.type === "transfer" && !comparesHosts) return { ...event, target: event.target.replace(/@.*/s, conceal) };
    if (event.type !== "change" || !event.result) return event;
    return { ...event, result: { ...event.result, detail: conceal(event.result.detail) } };
  };
  const cause = ending.cause?.text && { cause: { ...ending.cause, text: conceal(ending.cause.text) } };
  return { ...rest, events: events.map(safe), ending: { ...ending, detail: conceal(ending.detail), ...cause } };
}

function namesHost(check: CheckSpec): boolean {
  return check.kind === "transfers" && /@|^sips?:/i.test(check.target ?? "");
}
