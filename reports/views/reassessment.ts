import type { CallVerdict } from "../../rig/model/assessment.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { type CheckMove, KEEPS, type Move } from "../../rig/model/reassessment.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import type { RunReassessment } from "../../rig/ports/store.ts";
import { callLabel } from "./call-facts.ts";
import type { Mark } from "./phrases.ts";

const WORST_FIRST: Mark[] = ["failed", "error", "inconclusive", "not-applicable", "passed"];
/** The JSON has them all. */
const MAX_CALLS_IN_GROUP = 50;

export interface MovedCall extends Pick<CheckMove, "reason" | "turn" | "heard"> {
  callId: string;
  label: string;
  /** How the call's own verdict went. */
  verdict: string;
}

/** The calls in which one requirement went one way. */
export interface MoveGroup {
  mark: Mark;
  title: string;
  total: number;
  calls: [MovedCall, ...MovedCall[]];
}

export interface ReassessmentView extends Pick<RunReassessment, "runId" | "isImport" | "at"> {
  /** `failed` if anything newly fails, and otherwise `inconclusive` if anything is newly open, or a call was left out. */
  mark: Extract<CallVerdict, "passed" | "failed" | "inconclusive">;
  headline: string;
  facts: { label: string; text: string }[];
  groups: MoveGroup[];
  kept: string[];
}

export function reassessmentView(reassessment: RunReassessment): ReassessmentView {
  const { runId, isImport, at, moves, calls, kept } = reassessment;
  const outcomes = moves.flatMap(({ was, is, checks }) => [
    ...(was === is ? [] : [is]),
    ...checks.flatMap((check) => (check.feedback ? [] : (check.is ?? []))),
  ]);
  const isOpen = calls === 0 || kept.length > 0 || outcomes.includes("inconclusive") || outcomes.includes("error");
  return {
    ...{ runId, isImport, at, headline: headlineOf(reassessment), facts: factsOf(reassessment) },
    mark: outcomes.includes("failed") ? "failed" : isOpen ? "inconclusive" : "passed",
    groups: groupsOf(moves, isImport),
    kept: [...groupBy(kept, ({ why }) => why)].map(([why, own]) =>
      `${count(own.length, "call")}, such as ${own[0].callId}: ${KEEPS[why]}. ${own[0].detail ?? ""}`.trim(),
    ),
  };
}

function headlineOf({ moves, calls, kept }: RunReassessment): string {
  const moved = moves.filter(({ was, is }) => was !== is);
  const ways = [...groupBy(moved, ({ was, is }) => `from ${was} to ${is}`)].map(([way, own]) => `${own.length} ${way}`);
  const lead =
    moved.length > 0
      ? `The verdict moved in ${moved.length} of ${count(calls, "call")}: ${ways.join(", ")}`
      : `No call's verdict moved, of ${calls}`;
  return [
    calls === 0 ? "No call could be reassessed" : lead,
    moves.length > moved.length && `only a check moved in ${moves.length - moved.length}`,
    kept.length > 0 && `${kept.length} not reassessed`,
  ]
    .filter(Boolean)
    .join("; ");
}

function factsOf({ runId, isImport, pack, agent, edits, recogniser, replaced, behind, rigVersion }: RunReassessment) {
  const changes = Object.entries(edits ?? {}).flatMap(([how, ids]) =>
    ids.length > 0 ? `${how} ${shortList(ids)}` : [],
  );
  const was = replaced?.speech?.recogniser;
  const requirements = edits
    ? `today's requirements (${changes.join("; ") || "none added, removed or edited"})`
    : "the requirements stored with the run. Give --pack for today's";
  const hearing = `heard again by ${recogniser}${was && was !== recogniser ? `, in place of ${was}` : ""}`;
  return [
    { label: isImport ? "Import" : "Run", text: `${runId}, pack ${pack}, agent ${agent.name} ${agent.version}` },
    { label: "Checks", text: `Sidetone ${rigVersion}, with ${requirements}` },
    { label: "Words", text: recogniser ? hearing : "as stored" },
    ...(behind.length > 0 && !isImport
      ? [
          {
            label: "Note",
            text: `no comparison takes the ${count(behind.length, "call")} that kept earlier checks or words`,
          },
        ]
      : []),
  ];
}

function groupsOf(moves: Move[], isImport: boolean): MoveGroup[] {
  const rows = moves.flatMap(({ callId, key, was, is, reason, checks }) => {
    const verdict = was === is ? `the call is still ${is}` : `the call went from ${was} to ${is}`;
    const call = { callId, label: isImport ? key.scenario : callLabel(key), verdict };
    if (checks.length === 0)
      return [{ mark: is as Mark, title: `The call as a whole: ${was} → ${is}`, call: { ...call, reason } }];
    return checks.map(({ requirement, was = "not checked", is, feedback, ...rest }) => ({
      mark: is ?? "not-applicable",
      title: `${requirement}${feedback ? " (feedback)" : ""}: ${was} → ${is ?? "not checked"}`,
      call: { ...call, ...rest },
    }));
  });
  return [...groupBy(rows, ({ title }) => title).values()]
    .map(([{ mark, title, call }, ...more]): MoveGroup => {
      const others = more.slice(0, MAX_CALLS_IN_GROUP - 1).map((row) => row.call);
      return { mark, title, total: more.length + 1, calls: [call, ...others] };
    })
    .sort((a, b) => WORST_FIRST.indexOf(a.mark) - WORST_FIRST.indexOf(b.mark) || b.total - a.total);
}

export function storageNote(views: ReassessmentView[], isStored: boolean): string {
  if (!isStored) return "Nothing was stored.";
  return views.some(({ groups }) => groups.length > 0)
    ? "The new verdicts now count. The earlier ones stay in the store."
    : "No verdict has changed in the store.";
}
