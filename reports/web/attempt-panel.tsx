import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { AttemptView } from "../views/call-view.ts";
import { CopyLink } from "./copy-link.tsx";
import { Deck } from "./deck.tsx";
import type { Download } from "./downloads.tsx";
import { KeyList, type KeyNames } from "./key-list.tsx";
import { Panes } from "./panes.tsx";
import type { Recording } from "./recording.ts";
import { Reviews } from "./reviews.tsx";
import { Transcript } from "./transcript.tsx";
import { useKeys } from "./use-keys.ts";
import { type Listening, useListening } from "./use-listening.ts";
import type { Route } from "./use-route.ts";

interface Props {
  attempt: AttemptView;
  recording: Recording;
  downloads: Download[];
  /** What can be done about the call. It stays in view beneath the checks. */
  actions?: ComponentChildren;
  /** Those that the page adds. */
  keys?: KeyNames;
  route: Route;
  setRoute(route: Route): void;
  /** Absent when no other call failed. */
  openNextFailed?(): void;
}

const KEYS: KeyNames = {
  "Play the previous, next turn": "↑ ↓",
  "Play the next failure, then open the next failed call": "f",
  "Open the next, previous call": "n p",
  "Copy a link to this turn": "l",
  "Go back to the list": "Esc",
};

export function AttemptPanel({ attempt, recording, downloads, actions, keys, route, setRoute, openNextFailed }: Props) {
  const setTurn = (index?: number) => setRoute({ ...route, turn: index?.toString() });
  const listening = useListening(attempt, recording, route.turn ? Number(route.turn) : undefined, setTurn);
  const { turns, active, phrases, activePhrase, choose, chooseTurn } = listening;
  const step = (by: number) => {
    const after = (at: number) => (at < 0 ? 0 : at + by);
    const phrase = phrases[after(activePhrase ? phrases.indexOf(activePhrase) : -1)];
    if (phrase) choose(phrase);
    else chooseTurn(turns[after(active?.index ?? -1)]);
  };
  const nextFailure = useNextFailure(listening, openNextFailed);
  useKeys({
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    f: nextFailure,
  });
  return (
    <div class="call-body" data-times={attempt.times}>
      <Deck listening={listening}>
        <button type="button" disabled={!nextFailure} onClick={nextFailure}>
          Next failure
        </button>
        <CopyLink settle={() => setTurn(active?.index)} />
        <KeyList keys={{ ...KEYS, ...keys }} />
      </Deck>
      <Transcript listening={listening} />
      <div class="call-side">
        <Panes {...{ listening, downloads }} open={route.pane} onOpen={(pane) => setRoute({ ...route, pane })} />
        {actions ?? (
          <div class="call-actions">
            <Reviews reviews={attempt.reviews} />
          </div>
        )}
      </div>
    </div>
  );
}

/** It goes on from the playhead. In a call with no failure, it visits what could not be decided. */
function useNextFailure({ flags, player, choose }: Listening, openNextFailed?: () => void) {
  const last = useRef({ at: -1, jumps: -1 });
  const failed = flags.filter(({ outcome }) => outcome === "failed");
  const stops = failed.length > 0 ? failed : flags;
  if (stops.length === 0) return openNextFailed;
  return () => {
    const { positionMs, jumps } = player.state;
    const ahead = stops.findIndex(({ endMs }) => endMs >= positionMs);
    // No failure is passed over unheard because a link or a click began beyond it.
    const first = last.current.at < 0 ? Math.max(0, ahead) : ahead;
    const at = jumps === last.current.jumps ? last.current.at + 1 : first;
    if (!stops[at] && openNextFailed) return openNextFailed();
    const next = stops[at] ?? stops[0];
    if (!next) return;
    choose(next);
    last.current = { at: stops.indexOf(next), jumps: player.state.jumps };
  };
}
