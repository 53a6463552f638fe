import type { Worker } from "mediasoup/types";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";

const OTHERS_WORK = "Other channels work without it.";

let shared: Promise<Worker> | undefined;

/** The one worker that hosts every room of a run. If it dies, the next call starts another. */
export function sharedWorker(): Promise<Worker> {
  const forget = () => (shared = undefined);
  if (!shared) {
    shared = startWorker();
    shared.then((worker) => worker.once("died", forget), forget);
  }
  return shared;
}

/** mediasoup is an optional peer, so this is where its absence is found. */
export async function startWorker(): Promise<Worker> {
  const mediasoup = await import("mediasoup").catch((cause: unknown) => {
    const message = "Worker: a mediasoup room needs the mediasoup package, which is not installed.";
    const hint = `Run npm install mediasoup beside Sidetone, and let its install script fetch the worker. ${OTHERS_WORK}`;
    throw new RigError({ code: "unreachable", message, hint }, { cause });
  });
  try {
    return await mediasoup.createWorker({ logLevel: "none" });
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const problem = missing ? "is not installed" : `did not start: ${quote(messageOf(error))}`;
    throw new RigError({
      code: "unreachable",
      message: `Worker: mediasoup's worker, ${mediasoup.workerBin}, ${problem}.`,
      hint:
        "Run npm rebuild mediasoup with install scripts allowed, or set MEDIASOUP_WORKER_BIN to a worker for " +
        `mediasoup ${mediasoup.version}. ${OTHERS_WORK}`,
    });
  }
}
