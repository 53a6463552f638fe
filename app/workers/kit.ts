import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { HostLoadWatch } from "../../adapters/clock/host-load.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { diskTape } from "../../adapters/spool/spool.ts";
import { conduct, unconnected } from "../../rig/conduct/conduct.ts";
import { remembering } from "../../rig/hear/remembering.ts";
import { expand, unsetIn } from "../../rig/inputs/agent/variables.ts";
import { concealer, resolveSection } from "../../rig/inputs/environment.ts";
import type { CallJob } from "../../rig/model/call.ts";
import { distinct } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import { list } from "../../rig/model/wording.ts";
import type { Channel } from "../../rig/ports/channel.ts";
import type { ChatModel, Reply } from "../../rig/ports/chat-model.ts";
import { concealed } from "../../rig/runs/concealed.ts";
import { hearCall } from "../../rig/runs/hear-call.ts";
import { Refusals, speechFor } from "../../rig/runs/refusals.ts";
import type { Held } from "../../rig/runs/workers.ts";
import { secretsIn } from "../../rig/secrets/secrets.ts";
import { createCaller } from "../../simulators/caller/caller.ts";
import { Channels } from "../channels.ts";
import { askModule } from "../modules/ask.ts";
import { prepareSpeech } from "../prepare-speech.ts";
import { fetchingNote } from "../set-up-notes.ts";
import { openSpeech } from "../speech.ts";
import { keepFiles } from "./brief.ts";
import type { DistantWorld } from "./distant-world.ts";
import type { Brief, CoordinatorLink, Order } from "./protocol.ts";
import { withQueueDelays } from "./queue-delays.ts";

export interface KitParts {
  link: CoordinatorLink;
  env: NodeJS.ProcessEnv;
  /** The most calls at once. */
  places: number;
  /** Hangs up every call. */
  signal: AbortSignal;
  /** Takes what must be freed, even if the kit is never ready. */
  onClose(close: () => unknown): void;
}

export interface Kit {
  conduct(callId: string, order: Order, world: DistantWorld | undefined): Promise<Omit<Held, "hearing">>;
  hear(job: CallJob, held: Omit<Held, "hearing">): Promise<Hearing>;
}

export function concealerOf({ channels, speech }: Brief, env: NodeJS.ProcessEnv): (text: string) => string {
  return concealer({ channels: channels.flat(), speech }, env);
}

/** A worker's channels, speech and copies of files for one run. It rejects with why it cannot hold that run's calls. */
export async function openKit(brief: Brief, { link, env, places, signal, onClose }: KitParts): Promise<Kit> {
  const { pack, engines, callerModel } = brief;
  const unset = distinct(unsetIn(JSON.stringify([brief.channels, brief.speech]), env));
  if (unset.length > 0) {
    const message = `${list(unset)} ${unset.length > 1 ? "are" : "is"} not set in its environment, or empty.`;
    throw new RigError({ code: "bad-input", message, hint: "A worker reads each variable itself: set it there." });
  }
  const conceal = concealerOf(brief, env);
  const note = (text: string) => link.tell("note", text);
  const { areIn, mask } = secretsIn(pack);
  const speech = openSpeech({
    env,
    conceal,
    settings: resolveSection(brief, "speech", env),
    language: pack.language?.tag,
    isSecret: areIn,
    count: (usage) => link.tell("used", usage),
    onProgress: (progress) => note(fetchingNote(progress)),
  });
  const [channels, hostLoad] = [new Channels(env, places), new HostLoadWatch(systemClock)];
  const folder = mkdtempSync(join(tmpdir(), "sidetone-worker-"));
  for (const part of [speech, channels, hostLoad]) onClose(() => part.close());
  onClose(() => rm(folder, { recursive: true, force: true }));
  if (engines && engines.recogniser !== speech.recogniser.name) {
    const message = `It hears with ${speech.recogniser.name}, and the run with ${engines.recogniser}.`;
    throw new RigError({ code: "bad-input", message, hint: "Give both the same SIDETONE_RECOGNISER." });
  }

  const paths = await keepFiles(brief.files, folder);
  const ready = new Map<string, Channel>();
  for (const [arm, specs] of paths.here(brief.channels).entries()) {
    for (const spec of specs) {
      if (spec.protocol === "module") await askModule(expand(String(spec.settings.path), env), {}, { env });
      ready.set(`${arm} ${spec.name}`, await channels.prepare(spec));
    }
  }
  const callerOf = (job: CallJob, callId: string) =>
    createCaller(
      job,
      speech.voiceFor(job.caller.persona),
      callerModel === undefined ? undefined : { model: modelThrough(link, callId, callerModel), mask },
    );
  const speakers = brief.speakers.map((job) => callerOf(job, job.id));
  if (engines) await prepareSpeech(speech, speakers, signal, note);

  const refusals = new Refusals();
  const recogniser = refusals.recogniser(remembering(speech.recogniser));
  const synthesiser = refusals.synthesiser(speech.synthesiser);
  return {
    async conduct(callId, order, world) {
      const job = paths.here(order.job);
      const channel = ready.get(`${order.arm} ${job.key.channel}`) as Channel;
      const { capabilities } = channel;
      const refusal = refusals.refusal(speechFor(capabilities));
      if (refusal) return unconnected(refusal);
      let originMs = 0;
      const conducted = await conduct(job, {
        ...{ world, recogniser, synthesiser, hostLoad, callId, signal, clock: systemClock, newTape: diskTape },
        caller: callerOf(job, callId),
        channel: {
          capabilities,
          open: async (...given) => {
            const leg = await channel.open(...given);
            originMs = leg.originMs;
            return leg;
          },
        },
        onSaid: (speaker, text) => link.tell("said", { callId, speaker, text }),
      });
      const safe = concealed(world ? withQueueDelays(conducted, world, originMs) : conducted, pack, conceal);
      return { ...safe, events: paths.there(safe.events) };
    },
    // Hearing reads neither the attempt's number nor its date.
    hear: (job, held) => hearCall({ origin: "simulated", job, attempt: 1, startedAt: "", ...held }, pack, recogniser),
  };
}

/** The coordinator asks the model, so that its key, its budget and its limit on requests stay in one place. */
function modelThrough(link: CoordinatorLink, callId: string, name: string): ChatModel {
  return {
    name,
    ask: ({ answer, ...question }, signal) =>
      new Promise((resolve, reject) => {
        const giveUp = () => reject(new RigError({ code: "interrupted", message: "The call is over." }));
        if (signal.aborted) return giveUp();
        signal.addEventListener("abort", giveUp);
        link
          .ask("askModel", { callId, ...question, schema: z.toJSONSchema(answer) })
          .then((reply) => resolve(reply as Reply<never>), reject)
          .finally(() => signal.removeEventListener("abort", giveUp));
      }),
  };
}
