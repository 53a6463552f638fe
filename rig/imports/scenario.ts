// Turns a call into a scenario in which the caller says the same again.
import { Document, visit } from "yaml";
import { requirementsFor } from "../checks/assess.ts";
import { parsePack } from "../inputs/load-pack.ts";
import { InputError } from "../inputs/problems.ts";
import { distinct } from "../model/collections.ts";
import { RigError } from "../model/errors.ts";
import type { Turn } from "../model/hearing.ts";
import type { Fact, Pack, Requirement } from "../model/pack.ts";
import type { Attempt } from "../model/run.ts";
import { list } from "../model/wording.ts";
import { MARKS } from "../secrets/marks.ts";
import { writtenRequirement, writtenWorld } from "./written.ts";

/** Each is set aside for fiction or for tests. */
const STAND_INS: Record<string, Fact> = {
  phone: { value: "2025550143", as: "digits" },
  card: { value: "4242424242424242", as: "digits" },
  "e-mail": { value: "caller@example.com" },
  secret: { value: "4821", as: "digits" },
};
/** The most that a pack allows. */
const MAX_TURNS = 500;

/** `yaml` is a whole pack: the scenario `id`, with the world and the requirements that the call had. */
export function scenarioFrom(pack: Pack, attempt: Attempt): { id: string; yaml: string } {
  const { job, source, ending } = attempt.log;
  if (job.caller.conversation) {
    const message = `The call ${job.id} is a copilot's, which only plays its scenario's conversation.`;
    throw new RigError({ code: "bad-input", message, hint: `Copy the scenario ${job.key.scenario} in the pack.` });
  }
  const id = `call-${job.id}`;
  const { caller, standIns } = callerOf(attempt);
  const world = job.world ?? pack.world;
  const isLong = caller.script.length > pack.limits.turns || ending.atMs > pack.limits.callMs;
  const packWith = (requirements: Requirement[]) =>
    documentOf({
      name: `${pack.name}-exploratory`,
      scenarios: [
        {
          id,
          situation: `The caller says again what was said in ${job.key.scenario.replace(MARKS, "…")}`,
          exploratory: true,
          pickUp: job.caller.callee && "person",
          caller,
          requires: unlessEmpty(requirements.filter(({ general }) => !general).map((each) => each.id)),
        },
      ],
      requirements: unlessEmpty(Object.fromEntries(requirements.map((each) => [each.id, writtenRequirement(each)]))),
      world: world && writtenWorld(world),
      limits: isLong ? { turns: MAX_TURNS, callLength: "60min" } : undefined,
      ...{ language: pack.language?.tag, today: job.today, timeZone: pack.timeZone },
    });
  const all = requirementsFor(pack, source ? "" : job.key.scenario);
  // One can name a fact or a tool that only another scenario has.
  const kept = all.filter((each) => writtenRequirement(each) && isValid(packWith([each])));
  const lost = all.filter((each) => !kept.includes(each)).map((each) => each.id);
  const document = packWith(kept);
  document.commentBefore = [
    `From call ${job.id}. Run it as it is, or copy the scenario into the pack ${pack.name}.`,
    "The script takes one step after each agent turn, whatever the agent says.",
    source?.form === "mono" && "The recording is mono, so the script has both sides' words. Delete the agent's.",
    source && source.form !== "transcript" && "The words are a recogniser's. Check them against the recording.",
    source && world && "The real call's tools were not seen. Change the world to suit what the caller asks for.",
    Object.keys(job.line).length > 0 && "The conditions of the call's line are not copied.",
    standIns.length > 0 && `Made-up values stand in for what was masked: ${list(standIns)}.`,
    lost.length > 0 && `Not copied from the pack: ${list(lost)}.`,
  ]
    .flatMap((line) => (line ? ` ${line}` : []))
    .join("\n");
  return { id, yaml: document.toString({ lineWidth: 0 }) };
}

const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);
const nameIn = (mark: string) => /^\[(phone|card|e-mail) /.exec(mark)?.[1] ?? "secret";

/** Spoken stand-ins are facts, so that a number is said digit by digit. */
function callerOf(attempt: Attempt) {
  const steps = stepsOf(attempt);
  const standIns = distinct(JSON.stringify(steps).match(MARKS)?.map(nameIn) ?? []);
  const quoting = (text: string) => text.replace(/[{}]/g, "").replace(MARKS, (mark) => `{${nameIn(mark)}}`);
  const script = steps.map((step) => ("say" in step ? { ...step, say: quoting(step.say) } : step));
  const facts = Object.fromEntries([
    ...standIns.map((name) => [name, STAND_INS[name]]),
    ...Object.entries(attempt.log.job.caller.facts).map(([name, fact]) => [name, fact.secret ? fact.value : fact]),
  ]);
  return { standIns, caller: { facts: unlessEmpty(facts), script: unlessEmpty(script) ?? [{ silence: "10s" }] } };
}

function documentOf(pack: object): Document {
  const document = new Document(JSON.parse(JSON.stringify(pack)));
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      // A pack's reader takes curly quotes for a slip.
      if (/[“”‘]/.test(node.value)) node.type = "QUOTE_DOUBLE";
      node.value = node.value.replace(MARKS, (mark) => STAND_INS[nameIn(mark)]?.value ?? "");
    },
    Map(key, node) {
      // A step that is only words is written as those words, unless they could be taken for another kind of step.
      const words = typeof key === "number" && node.items.length === 1 && node.get("say");
      return typeof words === "string" && /^[^:]* [^:]*$/.test(words) ? document.createNode(words) : undefined;
    },
  });
  return document;
}

function isValid(pack: Document): boolean {
  try {
    parsePack(pack.toString(), "", { now: new Date(0), voices: [] });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

type Step = { say: string; interrupt?: string } | { keys: string } | { silence: string };

function stepsOf({ log, hearing: { turns } }: Attempt): Step[] {
  const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
  const timed = log.events.flatMap((event): { atMs: number; step: Step }[] => {
    if (event.type === "speech" && hasWords(event.text)) return [{ atMs: event.atMs, step: { say: event.text } }];
    return event.type === "caller-silence" ? [{ atMs: event.atMs, step: { silence: `${event.plannedMs}ms` } }] : [];
  });
  let [last, agent]: [Step | undefined, Turn | undefined] = [undefined, undefined];
  for (const turn of turns) {
    if (turn.speaker === "agent") [last, agent] = [undefined, turn];
    else if (turn.kind === "keys") {
      last = { keys: turn.text };
      timed.push({ atMs: turn.startMs, step: last });
    } else if (turn.kind === "hello" || !hasWords(turn.text)) continue;
    // A script would wait for an answer between the two.
    else if (log.source && last && "say" in last) last.say += ` ${turn.text}`;
    else {
      const intoMs = turn.interrupt?.landed && agent && Math.round(turn.startMs - agent.startMs);
      last = { say: turn.text, interrupt: intoMs ? `${intoMs}ms` : undefined };
      timed.push({ atMs: turn.startMs, step: last });
    }
  }
  return timed
    .sort((a, b) => a.atMs - b.atMs)
    .map(({ step }) => step)
    .slice(0, MAX_TURNS);
}
