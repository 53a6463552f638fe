import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Evidence } from "../../rig/model/assessment.ts";
import type { Span } from "../../rig/model/call.ts";
import { type Flag, flagsOf, isInstant, phrasesIn, turnsIn } from "../views/attempt-parts.ts";
import type { AttemptView, NoteView, TurnView } from "../views/call-view.ts";
import type { Player, PlayerState } from "./player.ts";
import type { Recording } from "./recording.ts";
import { usePlayer, usePlayerState } from "./use-player.ts";

/** An attempt, its player, and the turn that the two are at. */
export interface Listening {
  attempt: AttemptView;
  recording: Recording;
  player: Player;
  lengthMs: number;
  turns: TurnView[];
  flags: Flag[];
  active?: TurnView;
  phrases: NoteView[];
  activePhrase?: NoteView;
  /** Plays just this, and selects its turn. It is the same function for as long as the attempt is shown. */
  choose(evidence: Evidence): void;
  chooseTurn(turn: TurnView | undefined): void;
}

/** Evidence of an instant, such as a tool request, is played with this much on either side. */
const AROUND_INSTANT_MS = 1000;

/** `turn` is the selected one. `onTurn` hears of each that is chosen, or that the playhead comes to rest in. */
export function useListening(
  attempt: AttemptView,
  recording: Recording,
  turn?: number,
  onTurn?: (turn: number | undefined) => void,
): Listening {
  const [turns, phrases, flags] = useMemo(
    () => [turnsIn(attempt), phrasesIn(attempt), flagsOf(attempt)] as const,
    [attempt],
  );
  const lengthMs = recording.outline?.lengthMs ?? Math.max(1, attempt.ending.atMs, ...turns.map(({ endMs }) => endMs));
  const player = usePlayer(recording, lengthMs);
  const latest = useRef({ turn, onTurn });
  latest.current = { turn, onTurn };
  /** Turns overlap, so the chosen one stays active for as long as the playhead is in what was chosen. */
  const held = useRef<(Span & { turn?: TurnView; jumps: number }) | undefined>(undefined);

  const activeAt = ({ positionMs, jumps }: PlayerState) => {
    const { startMs = 0, endMs = -1, turn: chosen, jumps: chosenAt } = held.current ?? {};
    // The turns are made anew when the call is read again, as after a review.
    if (chosen && (jumps === chosenAt || (startMs <= positionMs && positionMs <= endMs))) return turns[chosen.index];
    return positionMs > 0 ? turns.findLast((each) => each.startMs <= positionMs) : undefined;
  };
  const hold = (chosen?: TurnView) => {
    held.current = chosen && { ...chosen, turn: chosen, jumps: player.state.jumps + 1 };
  };
  const select = (index?: number) => {
    if (index === latest.current.turn) return;
    latest.current.turn = index;
    latest.current.onTurn?.(index);
  };

  // A link moves the playhead to its turn. Browsers allow no sound until a click or a key.
  useLayoutEffect(() => {
    const linked = turns[turn ?? -1];
    if (!linked || linked === activeAt(player.state)) return;
    hold(linked);
    player.seek(linked.startMs);
  }, [turn]);
  useLayoutEffect(() => player.subscribe(() => player.state.playing || select(activeAt(player.state)?.index)), []);

  const choose = useMemo(
    () =>
      ({ startMs, endMs, turn: index }: Evidence) => {
        const aroundMs = attempt.audio && isInstant({ startMs, endMs }) ? AROUND_INSTANT_MS : 0;
        hold(turns[index ?? -1]);
        player.play({ startMs: startMs - aroundMs, endMs: endMs + aroundMs });
        select(activeAt(player.state)?.index);
      },
    [],
  );
  const chooseTurn = (chosen?: TurnView) => chosen && choose({ ...chosen, turn: chosen.index });
  const active = usePlayerState(player, activeAt);
  const activePhrase = usePlayerState(player, ({ positionMs, jumps }) =>
    jumps > 0 ? phrases.findLast(({ startMs }) => startMs <= positionMs) : undefined,
  );
  return { attempt, recording, player, lengthMs, turns, flags, active, phrases, activePhrase, choose, chooseTurn };
}
