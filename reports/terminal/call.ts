import { pathToFileURL } from "node:url";
import { RigError } from "../../rig/model/errors.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { triesOf } from "../../rig/runs/owed.ts";
import { anchorOf } from "../views/call-facts.ts";
import { type AttemptView, type CheckView, callView, type Moment, type TurnView } from "../views/call-view.ts";
import { judgedLabel } from "../views/judged.ts";
import { callFragment, clockTime, markName, SYMBOLS, workerLabel } from "../views/phrases.ts";
import { DISPUTE_WORDS } from "../views/reviews.ts";
import { endingSentence } from "../views/telephony-moments.ts";
import { toolWords } from "../views/tool-words.ts";
import { describeHealth } from "../views/turn-notes.ts";
import { printNetwork } from "./network.ts";
import { printReplayedCall } from "./replay.ts";
import { printReviews } from "./reviews.ts";
import { type Part, Screen, shorten, symbol, type TerminalOptions } from "./screen.ts";

const MAX_JSON_CHARS = 200;
const MAX_TURN_CHARS = 2000;
const MAX_SIGNALS = 30;
/** Under a turn's words. */
const HANG = " ".repeat(23);
const SHORT_ROLES = { customer: "cust.", representative: "rep." };

export function renderCall({ run, calls }: RunResult, callId: string, options: TerminalOptions): string {
  const found = calls.find(({ id }) => id === callId);
  if (!found) throw new RigError({ code: "bad-input", message: `Run ${run.id} has no call ${callId}.` });
  const { id, key, label, status, critical, reason, channel, situation, ideal, attempts, interruptions } = callView(
    run,
    found,
  );
  const screen = new Screen(options);
  const field = (name: string, text: string | undefined) =>
    text && screen.wrap([["quiet", `  ${name.padEnd(11)}`]], text);
  const cause = attempts.at(-1)?.cause;

  screen.line([status, `${SYMBOLS[status]} ${markName(status).toUpperCase()}${critical ? ", CRITICAL" : ""}`], "  ", [
    "strong",
    label,
  ]);
  screen.wrap(["  "], reason, ["quiet", cause ? ` (cause: ${cause})` : ""]);
  screen.line();
  field("Situation", situation);
  field("Ideal", ideal);
  field("Agent", `${run.agent.name} ${run.agent.version} at ${channel.address}${channel.local ? " LOCAL" : ""}`);
  const conditions =
    run.origin === "imported" ? "a real call" : `${channel.rung} rung, ${key.style} caller, ${key.line} line`;
  field("Call", `${id} of run ${run.id}; ${conditions}`);
  if (options.htmlPath)
    screen.line(["quiet", "  Report     "], ["link", pathToFileURL(options.htmlPath).href + callFragment(id)]);
  if (interruptions.length > 0) screen.heading("Interrupted");
  for (const note of interruptions) screen.wrap(["  "], note);
  for (const attempt of attempts) {
    if (attempts.length + interruptions.length > 1) {
      screen.heading(
        `Attempt ${attempt.attempt} of ${triesOf(found).dialled}`,
        attempt === attempts.at(-1) ? "the one that counts" : undefined,
      );
      screen.wrap(["  ", symbol(attempt.verdict), " "], `${attempt.verdict}: ${attempt.reason}`);
    }
    printAttempt(screen, attempt);
  }
  printReplayedCall(screen, found);
  return screen.toString();
}

function printAttempt(screen: Screen, attempt: AttemptView): void {
  const { moments, ending, checks, network, health, audio } = attempt;
  const sip = (network?.sip ?? []).map(({ title, resent, ...message }) => ({
    ...message,
    summary: resent ? `${title} again` : title,
  }));
  const signals = [...sip, ...attempt.signals].sort((a, b) => a.atMs - b.atMs);
  if (attempt.worker) screen.wrap(["  "], ["quiet", `Held by the worker ${workerLabel(attempt.worker)}.`]);
  screen.heading("Transcript", `${SYMBOLS.passed} passed  ${SYMBOLS.failed} failed  ${SYMBOLS.unchecked} unchecked`);
  for (const moment of moments) printMoment(screen, moment);
  screen.wrap(gutter(ending.atMs, "end"), ["quiet", endingSentence(ending)]);
  if (checks.length > 0) screen.heading("Checks");
  for (const check of checks) printCheck(screen, check);
  printReviews(screen, attempt.reviews);
  if (signals.length > 0) screen.heading("Signalling");
  for (const { atMs, direction, summary } of signals.slice(0, MAX_SIGNALS)) {
    screen.wrap(
      [["quiet", `  ${clockTime(atMs).padStart(7)} ${direction === "sent" ? "→" : "←"} `]],
      shorten(summary, MAX_JSON_CHARS),
    );
  }
  if (signals.length > MAX_SIGNALS)
    screen.line(["quiet", `  and ${signals.length - MAX_SIGNALS} more, which the HTML report lists`]);
  if (network) printNetwork(screen, network);
  if (attempt.removal) {
    screen.heading("Recording");
    screen.wrap(["  "], attempt.removal);
  }
  if (!audio) return;
  screen.heading("Recording", attempt.workspace ? "customer left, representative right" : "caller left, agent right");
  screen.wrap(["  "], ["quiet", describeHealth(health)]);
  screen.line("  ", audio.recording);
  if (audio.sent) screen.line("  ", audio.sent, ["quiet", "  (the caller as the agent heard it)"]);
}

function gutter(atMs: number, who: string, turn?: Pick<TurnView, "verdict"> & { index?: number }): Part[] {
  const index = String(turn?.index ?? "").padStart(2);
  return [
    "  ",
    turn ? symbol(turn.verdict) : " ",
    ["quiet", ` ${index} ${clockTime(atMs).padStart(7)}  `],
    [turn ? "strong" : "quiet", `${who.padEnd(6)} `],
  ];
}

function printMoment(screen: Screen, moment: Moment): void {
  if (moment.type === "turn") {
    printTurn(screen, moment);
  } else if (moment.type === "card") {
    const { startMs, card, verdict, text, notes } = moment;
    screen.wrap(
      gutter(startMs, `card ${card}`, { verdict }),
      ["link", shorten(text, MAX_TURN_CHARS)],
      ["quiet", `  (${notes.join(", ")})`],
    );
    printFindings(screen, moment.findings);
  } else if (moment.type === "window") {
    screen.wrap(gutter(moment.startMs, ""), ["quiet", `${moment.text} [${moment.requirement}]`]);
    printFindings(screen, moment.findings);
  } else if (moment.type === "note") {
    screen.wrap(gutter(moment.startMs, ""), ["quiet", moment.text]);
  } else {
    const words = toolWords(moment);
    const [args, result] = [words.args, words.result].map((json) => shorten(json, MAX_JSON_CHARS));
    screen.wrap(
      gutter(moment.startMs, moment.reported ? "claim" : "tool"),
      ["link", moment.tool],
      ["quiet", ` ${args} → ${words.status} ${result}`],
    );
  }
}

function printTurn(screen: Screen, turn: TurnView): void {
  const words = shorten(turn.text, MAX_TURN_CHARS) || "(no words)";
  screen.wrap(gutter(turn.startMs, turn.role ? SHORT_ROLES[turn.role] : turn.speaker, turn), words, [
    "quiet",
    turn.notes.length > 0 ? `  (${turn.notes.join(", ")})` : "",
  ]);
  if (turn.flagged) screen.wrap([HANG], ["strong", "flagged by a reviewer"]);
  if (turn.intended) screen.wrap([HANG], ["quiet", `intended: ${shorten(turn.intended, MAX_TURN_CHARS)}`]);
  if (turn.heardAs !== undefined)
    screen.wrap(
      [HANG],
      [
        "quiet",
        `the ${turn.role ? "copilot" : "agent"} heard: ${shorten(turn.heardAs, MAX_TURN_CHARS) || "(nothing)"}`,
      ],
    );
  printFindings(screen, turn.findings);
}

function printFindings(screen: Screen, findings: CheckView[]): void {
  for (const { outcome, requirement, reason, feedback } of findings) {
    screen.wrap([HANG, symbol(outcome), " "], [outcome, `${requirement}${feedback ? " (feedback)" : ""}: ${reason}`]);
  }
}

function printCheck(screen: Screen, check: CheckView): void {
  const { outcome, requirement, expect, critical, feedback, cause, reason, judged } = check;
  const { turn, atMs } = anchorOf(check);
  const open = outcome === "failed" || outcome === "inconclusive";
  const tags = [
    requirement,
    critical && "critical",
    feedback && "feedback",
    judged && judgedLabel(judged),
    outcome !== "passed" && markName(outcome),
    cause && `cause: ${cause}`,
    check.dispute && DISPUTE_WORDS[check.dispute],
    open && turn !== undefined && `turn ${turn}`,
    open && atMs !== undefined && `at ${clockTime(atMs)}`,
  ];
  screen.wrap(["  ", symbol(outcome), " "], expect, ["quiet", ` [${tags.filter(Boolean).join(", ")}]`]);
  screen.wrap(["    "], [open ? "plain" : "quiet", reason]);
}
