// A copilot's rows in the transcript, and its lanes on the timeline.
import type { Span } from "../../rig/model/call.ts";
import { inRows } from "../views/attempt-parts.ts";
import type { CardView, WindowView } from "../views/copilot.ts";
import { clockTime, SYMBOLS } from "../views/phrases.ts";
import type { Lane } from "./lanes.tsx";
import { Findings } from "./moments.tsx";
import { Icon } from "./parts.tsx";
import type { Listening } from "./use-listening.ts";
import { placeOn } from "./wave.tsx";

export function Suggestion({ card }: { card: CardView }) {
  const { startMs, content, verdict, notes, findings } = card;
  return (
    <div class={`turn copilot ${verdict}`}>
      <time>{clockTime(startMs)}</time>
      <Icon mark={verdict} />
      <span>
        <small>
          <b>copilot</b> card {card.card}
          {notes.map((note) => ` · ${note}`)}
        </small>
        <span class="suggestion">
          {content.title && <b>{content.title}</b>}
          <span class="said">{content.text}</span>
        </span>
        <Findings findings={findings} />
      </span>
    </div>
  );
}

export function Due({ window: { startMs, outcome, requirement, text, findings } }: { window: WindowView }) {
  return (
    <div class="turn due">
      <time>{clockTime(startMs)}</time>
      <Icon mark={outcome} />
      <span>
        <span>
          {text} · {requirement}
        </span>
        <Findings findings={findings} />
      </span>
    </div>
  );
}

/** Each card is drawn for as long as it was up, beneath the windows that it had to fit. */
export function copilotLanes({ attempt, lengthMs, choose }: Listening): Lane[] {
  const lanes = (name: string, bars: (Span & { tone: string; label: string; title: string })[]): Lane[] =>
    inRows(bars).map((row, at) => ({
      name: at === 0 ? name : "",
      kind: "bars",
      marks: row.map((bar, position) => (
        <div key={position} class={`bar ${bar.tone}`} style={placeOn(lengthMs, bar)}>
          <button type="button" tabIndex={-1} title={bar.title} onClick={() => choose(bar)}>
            {bar.label}
          </button>
        </div>
      )),
    }));
  const windows = attempt.moments
    .filter((moment) => moment.type === "window")
    .map(({ startMs, endMs, outcome, requirement, text }) => ({
      ...{ startMs, endMs, tone: `window ${outcome}` },
      ...{ label: `${SYMBOLS[outcome]} ${requirement}`, title: `${requirement}: ${text}` },
    }));
  const cards = attempt.moments
    .filter((moment) => moment.type === "card")
    .map(({ startMs, endMs, card, verdict, text, notes }) => ({
      ...{ startMs, endMs, tone: `shown ${verdict}` },
      ...{ label: `${card} ${SYMBOLS[verdict]} ${text}`, title: `${text}\n${notes.join(", ")}` },
    }));
  const none: Lane = { name: "cards", kind: "bars", marks: <span class="quiet">No card was shown</span> };
  return [...lanes("windows", windows), ...(cards.length > 0 ? lanes("cards", cards) : [none])];
}
