import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../rig/model/errors.ts";
import type { AttemptView } from "../../../views/call-view.ts";
import { STRETCH_MS, type Waveform } from "../../../views/waveform.ts";
import { type Outline, type Recording, withStretch } from "../../recording.ts";
import { apiUrl, ask } from "../api.tsx";

/** These two may be in view, so each is drawn as it comes. The rest are drawn together, which spares the player. */
const [NEIGHBOURS, STRETCHES_PER_DRAWING] = [2, 10];

/**
 * It can be played at once. Its outline follows a stretch at a time, outwards from `nearMs`, on one connection so that
 * the sound never waits for another. Give the component a key for each attempt.
 */
export function useRecording(callId: string, { attempt, audio }: AttemptView, nearMs = 0): Recording {
  const [outline, setOutline] = useState<Outline>();
  const [trouble, setTrouble] = useState<string>();
  useEffect(() => {
    if (!audio) return;
    let isShown = true;
    let whole: Outline | undefined;
    const add = async (stretch: number) => {
      const path = `/calls/${encodeURIComponent(callId)}/attempts/${attempt}/waveform`;
      const { view } = await ask<{ view: Waveform }>(apiUrl(path, { fromMs: stretch * STRETCH_MS }));
      whole = withStretch(whole, view);
      return whole;
    };
    const fill = async () => {
      const first = Math.max(0, Math.floor(nearMs / STRETCH_MS));
      const opening = await add(first);
      setOutline(opening);
      const rest = Array.from({ length: Math.ceil(opening.lengthMs / STRETCH_MS) }, (_, stretch) => stretch)
        .filter((stretch) => stretch !== first)
        .sort((a, b) => Math.abs(a - first) - Math.abs(b - first));
      for (const [done, stretch] of rest.entries()) {
        if (!isShown) return;
        await add(stretch);
        if (done < NEIGHBOURS || done % STRETCHES_PER_DRAWING === 0) setOutline(whole);
      }
      setOutline(whole);
    };
    fill().catch((error) => setTrouble(messageOf(error)));
    return () => {
      isShown = false;
    };
  }, []);
  if (!audio) return {};
  const source = (asSent: boolean) => (asSent && audio.sent) || audio.recording;
  return { outline, trouble, source, isStreamed: true, hasSent: Boolean(audio.sent) };
}
