import { once } from "node:events";
import { Turnstile } from "../../adapters/models/turnstile.ts";
import { newIdentity } from "../../adapters/queue/seal.ts";
import { sum } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import { everyBeat } from "./beat.ts";
import { VERSION } from "./protocol.ts";
import { Shift, type ShiftParts } from "./shift.ts";

type WorkerParts = Pick<ShiftParts, "valkey" | "worker" | "env" | "clock" | "log">;

/** Holds the calls of every run that invites it. Once `signal` aborts, it finishes those that it has and resolves. */
export async function work(parts: WorkerParts, signal: AbortSignal): Promise<void> {
  const { valkey, worker, clock, log } = parts;
  const self = newIdentity();
  const places = new Turnstile(worker.places, clock);
  const shifts = new Map<string, Shift>();
  const calls = () => sum([...shifts.values()], (shift) => shift.calls);
  const announce = () => valkey.announce({ ...worker, id: self.id, version: VERSION, calls: calls() });

  void valkey.listen(self.id, (envelope) => {
    const { linkId, from: peerId, number } = envelope;
    if (number === 0 && !shifts.has(linkId)) {
      const shift = new Shift({ ...parts, self, places, linkId, peerId });
      shifts.set(linkId, shift);
      void shift.over.then(() => shifts.delete(linkId));
      if (signal.aborted) void shift.drain();
    }
    shifts.get(linkId)?.link.receive(envelope);
  });
  await announce();
  if (valkey.trouble) throw new RigError({ code: "unreachable", message: valkey.trouble });
  log({ ...worker, queue: valkey.place, version: VERSION }, "online");
  let trouble: string | undefined;
  const stopWatching = everyBeat(clock, () => {
    if (trouble !== valkey.trouble) log({}, valkey.trouble ?? "the queue is back");
    trouble = valkey.trouble;
  });
  const stopAnnouncing = everyBeat(clock, announce);

  if (!signal.aborted) await once(signal, "abort");
  log({ calls: calls() }, "draining; a second signal stops it at once");
  stopAnnouncing();
  await Promise.all([valkey.withdraw(self.id), ...[...shifts.values()].map((shift) => shift.drain())]);
  stopWatching();
}
