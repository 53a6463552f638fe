// Turns a call into a scenario in which the caller says the same again.
import { Document, visit } from "yaml";
import { requirementsFor } from "../checks/assess.ts";
import type { Turn } from "../model/hearing.ts";
import type { Fact, Pack } from "../model/pack.ts";
import type { Attempt } from "../model/run.ts";
import { list } from "../model/wording.ts";
import { writtenRequirement, writtenWorld } from "./written.ts";

const MARK = /\[(?:(phone|card) number|(e-mail) address|(?:like )?secret(?: [\w-]+)?)\]/g;
/** Each is set aside for fiction or for tests. */
const STAND_INS: Record<string, Fact> = {
  phone: { value: "2025550143", as: "digits" },
  card: { value: "4242424242424242", as: "digits" },
  "e-mail": { value: "caller@example.com" },
  secret: { value: "4821", as: "digits" },
};
/** The most that a pack allows. */
const MAX_TURNS = 500;

export interface Drafted {
  /** The scenario's. */
  id: string;
  /** A whole pack: the scenario, with the world and the requirements that the call had. */
  yaml: string;
}

export function scenarioFrom(pack: Pack, attempt: Attempt): Drafted {
  const { job, source, ending } = attempt.log;
  const id = `call-${job.id}`;
  const used = new Set<string>();
  const standIn = (text: string, write: (name: string) => string) =>
    text.replace(MARK, (_, number, address) => {
      used.add(number ?? address ?? "secret");
      return write(number ?? address ?? "secret");
    });
  const plainly = (text: string) => standIn(text, (name) => STAND_INS[name]?.value ?? "");
  const script = stepsOf(attempt).map((step) =>
    "say" in step ? { ...step, say: standIn(step.say.replace(/[{}]/g, ""), (name) => `{${name}}`) } : step,
  );
  const quoted = [...used].map((name) => [name, STAND_INS[name]]);
  const known = Object.entries(job.caller.facts).map(([name, fact]) => [name, fact.secret ? fact.value : fact]);
  const requirements = requirementsFor(pack, source ? "" : job.key.scenario).map((each) => ({
    ...each,
    written: writtenRequirement(each),
  }));
  const kept = requirements.filter(({ written }) => written);
  const requires = kept.filter(({ general }) => !general).map((each) => each.id);
  const world = job.world ?? pack.world;
  const { callee } = job.caller;
  const document = new Document(
    JSON.parse(
      JSON.stringify({
        name: `${pack.name}-exploratory`,
        ...{
          language: pack.language?.tag,
          today: job.today,
          timeZone: pack.timeZone === "UTC" ? undefined : pack.timeZone,
        },
        limits:
          script.length > pack.limits.turns || ending.atMs > pack.limits.callMs
            ? { turns: MAX_TURNS, callLength: "60min" }
            : undefined,
        world: world && writtenWorld(world),
        requirements: kept.length > 0 ? Object.fromEntries(kept.map((each) => [each.id, each.written])) : undefined,
        scenarios: [
          {
            id,
            situation:
              `The caller says again what was said in ${source ? "the real call" : "a call of"} ${job.key.scenario}`.replace(
                MARK,
                "…",
              ),
            exploratory: true,
            pickUp: callee && "person",
            caller: {
              facts: known.length + quoted.length > 0 ? Object.fromEntries([...known, ...quoted]) : undefined,
              script: script.length > 0 ? script : [{ silence: "10s" }],
            },
            requires: requires.length > 0 ? requires : undefined,
          },
        ],
      }),
    ),
  );
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      // A pack's reader takes curly quotes for a slip.
      if (/[“”‘]/.test(node.value)) node.type = "QUOTE_DOUBLE";
      node.value = plainly(node.value);
    },
    Map(key, node) {
      // A step that is only words is written as those words, unless they could be taken for another kind of step.
      const words = typeof key === "number" && node.items.length === 1 && node.get("say");
      return typeof words === "string" && /^[^:]* [^:]*$/.test(words) ? document.createNode(words) : undefined;
    },
  });
  const lost = requirements.filter(({ written }) => !written).map((each) => each.id);
  document.commentBefore = [
    `From call ${job.id}. Run it as it is, or copy the scenario into the pack ${pack.name}.`,
    "The script takes one step after each agent turn, whatever the agent says.",
    source?.form === "mono" && "The recording is mono, so the script has both sides' words. Delete the agent's.",
    source && source.form !== "transcript" && "The words are a recogniser's. Check them against the recording.",
    source && world && "The real call's tools were not seen. Change the world to suit what the caller asks for.",
    !source && Object.keys(job.line).length > 0 && "The conditions of the call's line are not copied.",
    used.size > 0 && `Made-up values stand in for what was masked: ${list([...used])}.`,
    lost.length > 0 && `Not copied from the pack: ${list(lost)}.`,
  ]
    .flatMap((line) => (line ? ` ${line}` : []))
    .join("\n");
  return { id, yaml: document.toString({ lineWidth: 0 }) };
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
