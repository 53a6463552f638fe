import { useEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../rig/model/call.ts";
import { messageOf } from "../../rig/model/errors.ts";
import { type Sound, stereoOf } from "./sound.ts";

export interface Player {
  positionMs: number;
  playing: boolean;
  /** Whether the caller is heard after the line, as the agent heard it. */
  asSent: boolean;
  error?: string;
  /** Plays just this span. Without sound, it only moves the playhead there. */
  play(span: Span): void;
  seek(toMs: number): void;
  toggle(): void;
  setAsSent(asSent: boolean): void;
}

let sharedContext: AudioContext | undefined;

export function usePlayer(load: (() => Promise<Sound>) | undefined, lengthMs: number): Player {
  const [positionMs, setPositionMs] = useState(0);
  /** What is being played. A new object starts it afresh. */
  const [span, setSpan] = useState<Span>();
  const [asSent, setAsSent] = useState(false);
  const [error, setError] = useState<string>();
  const sound = useRef<Promise<Sound> | undefined>(undefined);

  useEffect(() => {
    if (!span || !load) return;
    const stop = new AbortController();
    sound.current ??= load();
    sound.current
      .then((loaded) => playSpan(stereoOf(loaded, asSent), span, setPositionMs, stop.signal))
      .catch((cause) => setError(messageOf(cause)))
      .finally(() => stop.signal.aborted || setSpan(undefined));
    return () => stop.abort();
  }, [span, asSent]);

  const within = (ms: number) => Math.max(0, Math.min(lengthMs, ms));
  const play = ({ startMs, endMs }: Span) => {
    setPositionMs(within(startMs));
    setSpan(load && { startMs: within(startMs), endMs: within(endMs) });
  };
  return {
    positionMs,
    playing: span !== undefined,
    asSent,
    error,
    play,
    seek: (toMs) => (span ? play({ startMs: toMs, endMs: lengthMs }) : setPositionMs(within(toMs))),
    toggle: () =>
      span ? setSpan(undefined) : play({ startMs: positionMs < lengthMs ? positionMs : 0, endMs: lengthMs }),
    setAsSent(next) {
      setAsSent(next);
      if (span) play({ startMs: positionMs, endMs: span.endMs });
    },
  };
}

/** Resolves when the span has been played, or stopped. */
function playSpan(
  buffer: AudioBuffer,
  { startMs, endMs }: Span,
  onPosition: (ms: number) => void,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  const context = (sharedContext ??= new AudioContext());
  void context.resume();
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(0, startMs / 1000, Math.max(0, endMs - startMs) / 1000);
  const beganAt = context.currentTime;
  let frame = requestAnimationFrame(function follow() {
    onPosition(Math.min(endMs, startMs + (context.currentTime - beganAt) * 1000));
    frame = requestAnimationFrame(follow);
  });
  signal.addEventListener("abort", () => {
    cancelAnimationFrame(frame);
    source.stop();
  });
  return new Promise((resolve) => {
    source.onended = () => {
      cancelAnimationFrame(frame);
      if (!signal.aborted) onPosition(endMs);
      resolve();
    };
  });
}
