import { systemClock } from "../adapters/clock/system-clock.ts";
import { evidenceOf } from "../adapters/wire/capture/evidence.ts";
import type { Secrets } from "../adapters/wire/capture/mask.ts";
import { concealer, resolveSettings } from "../rig/inputs/environment.ts";
import type { ChannelSpec } from "../rig/model/agent.ts";
import { messageOf } from "../rig/model/errors.ts";
import type { Channel, OpenLeg, PacketKeeper } from "../rig/ports/channel.ts";
import { loadBeds } from "../simulators/line/beds.ts";
import { protocolNamed } from "./protocols.ts";
import { inProcess, inThread } from "./threads/media-host.ts";
import { type CaptureTaker, MediaThread } from "./threads/media-thread.ts";
import { MediaThreads } from "./threads/media-threads.ts";

/**
 * Each channel of these gets a process, on every rung. A user's adapter can do anything. LiveKit's native library
 * answers only the thread that loaded it last, and logs to standard output.
 */
const APART = new Set(["module", "livekit"]);

/** An agent's channels. Each protocol that carries audio gets its own media threads, so one's handshakes never delay another. */
export class Channels {
  readonly #threads = new Map<string, MediaThreads>();
  readonly #env: NodeJS.ProcessEnv;
  readonly #callsAtOnce: number;

  constructor(env: NodeJS.ProcessEnv, callsAtOnce = 1) {
    this.#callsAtOnce = callsAtOnce;
    this.#env = env;
  }

  async prepare(spec: ChannelSpec): Promise<Channel> {
    const protocol = protocolNamed(spec.protocol);
    const capabilities = protocol.capabilities(spec.rung, spec.settings);
    const where = { rung: spec.rung, settings: resolveSettings(spec, protocol, this.#env) };
    const typed = (open: OpenLeg<unknown>): Channel => ({
      capabilities,
      open: (call, _options, signal) => open({ ...where, ...call }, { clock: systemClock, signal }),
    });
    if (protocol.carries === "text") return typed(await protocol.load());
    const apart = APART.has(protocol.name);
    if (spec.rung === "text" && protocol.loadText && !apart) return typed(await protocol.loadText());
    const key = apart ? `${protocol.name} ${spec.name}` : protocol.name;
    const startHost = apart ? inProcess(protocol.name, this.#env) : inThread(protocol.name);
    const threads = this.#threads.get(key) ?? new MediaThreads(() => new MediaThread(startHost));
    this.#threads.set(key, threads);
    const callsPerThread = protocol.callsPerThread?.(where.settings) ?? this.#callsAtOnce;
    const roomiest = await threads.take(this.#callsAtOnce / callsPerThread);
    const sampleRate = protocol.sampleRate(where.settings, spec.rung);
    const { headers = {} } = where.settings as { headers?: object };
    const secrets = {
      conceal: concealer({ channels: [spec] }, this.#env),
      headers: Object.keys(headers),
    };
    return {
      capabilities,
      // Noise is loaded and packets are read here, because the media thread must not stall the calls that it already carries.
      open: async (call, options, signal, packets) =>
        roomiest().open(
          { ...where, ...call },
          options,
          loadBeds(options, sampleRate),
          signal,
          packets && taking(packets, secrets),
        ),
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads.values()].map((threads) => threads.close()));
  }
}

function taking({ tape, onWhole }: PacketKeeper, secrets: Secrets): CaptureTaker {
  return {
    onBlock: (block) => tape.append(block),
    onEnd: (capture) =>
      onWhole(() => {
        try {
          return evidenceOf({ ...capture, blocks: [tape.read(0, tape.length)] }, secrets);
        } catch (error) {
          // It costs this call its network checks, which are then inconclusive, and must not end the run.
          process.emitWarning(`A call's packets could not be read: ${messageOf(error)}`);
          return undefined;
        }
      }),
  };
}
