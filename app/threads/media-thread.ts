import { systemClock } from "../../adapters/clock/system-clock.ts";
import type { Capture } from "../../adapters/wire/capture/recorder.ts";
import { RigError, type RigErrorFields } from "../../rig/model/errors.ts";
import type { Leg, LegEvent, LegOptions, Target } from "../../rig/ports/channel.ts";
import { EventQueue } from "../../rig/ports/event-queue.ts";
import type { Beds } from "../../simulators/line/beds.ts";
import type { MediaHost, StartHost } from "./media-host.ts";
import type { FromMedia, ToMedia } from "./media-messages.ts";

type LegMessage = Extract<FromMedia, { leg: number }>;

export interface CaptureTaker {
  onBlock(block: Uint8Array): void;
  /** All but the blocks. It comes before `open` rejects, or before the leg's `close` resolves. */
  onEnd(capture: Capture): void;
}

/** The main thread's handle on a media thread or process. If that crashes, its calls end and the next starts another. */
export class MediaThread {
  readonly #startHost: StartHost;
  readonly #legs = new Map<number, (message: LegMessage) => void>();
  #host: Promise<MediaHost> | undefined;
  #nextLeg = 0;

  constructor(startHost: StartHost) {
    this.#startHost = startHost;
  }

  /** Loads the protocol's code, which would otherwise make the first call late. */
  start(): Promise<MediaHost> {
    this.#host ??= this.#spawn();
    return this.#host;
  }

  get callCount(): number {
    return this.#legs.size;
  }

  async open(
    target: Target,
    options: LegOptions,
    beds: Beds,
    signal: AbortSignal,
    packets?: CaptureTaker,
  ): Promise<Leg> {
    const host = await this.start();
    if (signal.aborted) throw new RigError({ code: "interrupted", message: "The run was interrupted." });
    const leg = this.#nextLeg++;
    const post = (message: ToMedia) => host.post(message);
    const hangUp = () => post({ type: "close", leg });
    const events = new EventQueue<LegEvent>();
    signal.addEventListener("abort", hangUp);
    return new Promise<Leg>((resolve, reject) => {
      let originMs = 0;
      let onClosed = () => {};
      const closed = new Promise<void>((done) => (onClosed = done));
      this.#legs.set(leg, (message) => {
        if (message.type === "opened") {
          originMs = message.originMs;
          resolve({
            originMs,
            sampleRate: message.sampleRate,
            hello: message.hello,
            events,
            play: (clip, cue) => post({ type: "play", leg, clip, cue }),
            act: async (action) => post({ type: "act", leg, action }),
            close: () => {
              hangUp();
              return closed;
            },
          });
        } else if (message.type === "event") {
          if (message.event.type === "ended") events.end(message.event);
          else events.push(message.event);
        } else if (message.type === "packets") packets?.onBlock(message.block);
        else {
          this.#legs.delete(leg);
          if (message.capture) packets?.onEnd(message.capture);
          if (message.error) {
            reject(new RigError(message.error));
            events.end(crashed(message.error, originMs));
          }
          onClosed();
        }
      });
      post({ type: "open", leg, target, options, beds });
    }).finally(() => signal.removeEventListener("abort", hangUp));
  }

  async close(): Promise<void> {
    await (await this.#host?.catch(() => undefined))?.stop();
  }

  #spawn(): Promise<MediaHost> {
    return new Promise((resolve, reject) => {
      const host = this.#startHost(
        (message) => ("leg" in message ? this.#legs.get(message.leg)?.(message) : resolve(host)),
        (message) => {
          reject(new RigError({ code: "internal", message }));
          this.#abandonLegs({ code: "internal", message });
        },
      );
    });
  }

  #abandonLegs(error: RigErrorFields): void {
    this.#host = undefined;
    for (const [leg, tell] of this.#legs) tell({ type: "closed", leg, error });
  }
}

function crashed({ message }: RigErrorFields, originMs: number): LegEvent {
  const health = { maxLateMs: 0, stalls: [] };
  return {
    type: "ended",
    atMs: systemClock.nowMs() - originMs,
    by: "caller",
    how: "rig-fault",
    detail: message,
    health,
  };
}
