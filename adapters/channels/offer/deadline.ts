import type { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { DialContext } from "../../../rig/ports/channel.ts";
import { after } from "../../../rig/ports/clock.ts";
import { interrupted } from "../../wire/http/failures.ts";

/**
 * Runs `connect` until the deadline or an interruption, either of which aborts the signal that it is given.
 * The deadline leaves `releaseMs` to free the sockets within the limit.
 */
export async function beforeDeadline<T>(
  { clock, signal }: DialContext,
  connect: (stopped: AbortSignal) => Promise<T>,
  tooLate: () => RigError,
  releaseMs = 200,
): Promise<T> {
  if (signal.aborted) throw interrupted();
  const stop = new AbortController();
  const stopped = new Promise<never>((_, reject) =>
    stop.signal.addEventListener("abort", () => reject(stop.signal.reason)),
  );
  const interrupt = () => stop.abort(interrupted());
  signal.addEventListener("abort", interrupt);
  const cancel = after(clock, CONNECT_TIMEOUT_MS - releaseMs, () => stop.abort(tooLate()));
  try {
    return await Promise.race([stopped, connect(stop.signal)]);
  } finally {
    cancel();
    signal.removeEventListener("abort", interrupt);
  }
}
