import { useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { Player, type PlayerState } from "./player.ts";
import type { Recording } from "./recording.ts";

/** It lasts as long as the component, so give that a key for each recording. */
export function usePlayer({ source, isStreamed }: Recording, lengthMs: number): Player {
  const player = useMemo(() => {
    const made = new Player(source);
    if (isStreamed) made.prepare();
    return made;
  }, []);
  player.lengthMs = lengthMs;
  useLayoutEffect(() => () => player.close(), []);
  return player;
}

/** The component is drawn again only when what it picks has changed, and so not for every frame. */
export function usePlayerState<T>(player: Player, pick: (state: PlayerState) => T): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const drawn = useRef({ pick, value: pick(player.state) });
  drawn.current = { pick, value: pick(player.state) };
  useLayoutEffect(() => {
    const check = () => drawn.current.pick(player.state) === drawn.current.value || redraw();
    check();
    return player.subscribe(check);
  }, [player]);
  return drawn.current.value;
}
