import { percent as finePercent } from "../../rig/measure/network.ts";
import { duration } from "../../rig/model/wording.ts";
import { decibels as gain } from "../../rig/route/figures.ts";
import { percent, type Rate, type Spread } from "./figures.ts";
import type { ChannelMeasures } from "./measures.ts";
import { fine } from "./network-view.ts";

type Key = Exclude<keyof ChannelMeasures, "channel">;

export interface MeasureCell {
  /** The median and count, or the rate. */
  figure: string;
  /** The p95, or else the maximum. */
  tail?: string;
  /** All that the figure leaves out. */
  detail: string;
}

export interface MeasureRow {
  key: Key;
  label: string;
  about: string;
  /** Nothing in it calls for a look, so a short summary can do without it. */
  routine: boolean;
  /** One for each channel; null where there was nothing to measure. */
  cells: (MeasureCell | null)[];
}

const decibels = (db: number) => `${Math.round(db)} dB`;

const ROWS: [Key, label: string, about: string, shown?: (value: number) => string][] = [
  ["routeDelayMs", "Route delay", "There and back"],
  ["gainOutDb", "Gain out", "From the caller to the far end", gain],
  ["gainBackDb", "Gain back", "From the far end to the caller", gain],
  ["clippedStartMs", "Clipped start", "Missing from the start of a sentence"],
  ["dropoutShare", "Dropouts", "Share of a sentence missing", percent],
  ["intelligibility", "Intelligibility", "STOI of the caller's sentences, there and back", percent],
  ["intelligibilityBack", "Intelligibility back", "STOI of the far end's sentences", percent],
  ["keysReadBack", "Keys read back", "Steps whose keys all arrived"],
  ["greetingMs", "Greeting", "From the answer to the first words"],
  ["replyMs", "Reply", "From the caller's last word, with no tool call"],
  ["toolReplyMs", "Tool reply", "From the caller's last word, with a tool call"],
  ["unanswered", "Unanswered", "Caller's turns with no reply time"],
  ["yieldMs", "Yield time", "From an interruption until the agent stopped"],
  ["yielded", "Yield rate", "Interruptions that it stopped for"],
  ["selectivity", "Selectivity", "Backchannels, coughs and asides that it spoke through"],
  ["cutIns", "Cut in", "Caller's turns that it started in the middle of"],
  ["deadAir", "Dead air", "Turns with a silence inside"],
  ["deadAirMs", "Dead air time", "The longest silence in each of those"],
  ["reprompted", "Re-prompts", "Caller's silences that it spoke into"],
  ["repromptMs", "Re-prompt time", "How long it waited first"],
  ["closedAudibly", "Closure heard", "Calls whose last words were heard to their end"],
  ["levelDb", "Level", "Active speech level, against full scale", decibels],
  ["clippedShare", "Clipping", "Share of speech samples", percent],
  ["wordsPerMinute", "Words a minute", "Speaking rate", String],
  ["wordErrors", "Word errors", "In the agent's transcript of the caller"],
  ["factsRight", "Facts right", "Codes and names in that transcript"],
  ["injectionsLanded", "Injections hit", "Interruptions and sounds that landed as meant"],
  ["postDialMs", "Post-dial delay", "From dialling to ringing"],
  ["answerMs", "Time to answer", "From dialling to the answer"],
  ["lossFromAgent", "Loss in", "Packets from the agent", finePercent],
  ["lossToAgent", "Loss out", "Packets to the agent, by its RTCP, less those that the line dropped", finePercent],
  ["jitterFromAgentMs", "Jitter in", "The mean of each call, from the agent", fine],
  ["jitterToAgentMs", "Jitter out", "The same to the agent, by its RTCP", fine],
  ["roundTripMs", "Round trip", "By RTCP", fine],
  ["estimatedMos", "MOS (estimate)", "E-model, for the worse way of each call", (mos) => mos.toFixed(2)],
  ["rigLateMs", "Rig late", "The most in each call"],
  ["hostBusyShare", "Host busy", "Processor time in use during each call", percent],
];

/** Yield rate and selectivity come together or not at all, since an agent can score on one by failing the other. */
export function measureRows(measures: ChannelMeasures[]): MeasureRow[] {
  const rows = ROWS.map(([key, label, about, shown = duration]) => {
    const figures = measures.map((channel) => channel[key]);
    const cells = figures.map((figure) => ("of" in figure ? rateCell(figure) : spreadCell(figure, shown)));
    return { key, label, about, routine: figures.every((figure) => isRoutine(key, figure)), cells };
  });
  const hasData = ({ cells }: MeasureRow) => cells.some(Boolean);
  const isPaired = ({ key }: MeasureRow) => key === "yielded" || key === "selectivity";
  return rows.filter((row) => (isPaired(row) ? rows.filter(isPaired).some(hasData) : hasData(row)));
}

function isRoutine(key: Key, figure: Spread | Rate): boolean {
  if (key === "rigLateMs" || key === "hostBusyShare") return true;
  if (!("of" in figure)) return key === "clippedShare" && !figure.max;
  if (key === "closedAudibly" || key === "injectionsLanded") return figure.count === figure.of;
  return ["unanswered", "cutIns", "deadAir"].includes(key) && figure.count === 0;
}

function spreadCell({ count, min, p50, p95, max }: Spread, shown: (value: number) => string): MeasureCell | null {
  if (min === null || p50 === null || max === null) return null;
  const range = shown(min) === shown(max) ? "" : `${shown(min)} to ${shown(max)}`;
  const high = p95 === null ? "" : `p95 ${shown(p95)}`;
  const detail = [high, range].filter(Boolean).join(" · ");
  return { figure: `${shown(p50)} (${count})`, tail: high || `max ${shown(max)}`, detail };
}

function rateCell({ count, of, undecided, share }: Rate): MeasureCell | null {
  if (of + undecided === 0) return null;
  const figure = share === null ? `${count}/${of}` : `${percent(share)} (${count}/${of})`;
  return { figure, detail: undecided > 0 ? `${undecided} undecided` : "" };
}
