import type { Caller } from "../rig/ports/caller.ts";
import { rehearse } from "../rig/runs/rehearse.ts";
import type { LocalSpeech } from "./speech.ts";

/** Starts the recogniser, and synthesises what these callers are likely to say. */
export async function prepareSpeech(
  speech: LocalSpeech,
  callers: Caller[],
  signal: AbortSignal,
  note: (text: string) => void,
) {
  // A download can take minutes, and only closing stops it.
  const stop = () => void speech.close();
  signal.addEventListener("abort", stop);
  try {
    note("Starting the recogniser");
    await speech.prepare({ speaks: callers.length > 0 });
    await rehearse(callers, speech.synthesiser, signal, (done, total) =>
      note(`Preparing the caller's lines: ${done} of ${total}`),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
