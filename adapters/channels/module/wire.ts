import { basename } from "node:path";
import { RigError } from "../../../rig/model/errors.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Adapter, AdapterConnection } from "../../../rig/ports/modules.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { within } from "../within.ts";
import { adapterCall } from "./call.ts";
import { thrownBy } from "./load.ts";
import type { ModuleSettings } from "./protocol.ts";

/** Shorter than the caller's patience, so that an adapter that hangs is not taken for a mute agent. */
const SEND_LIMIT_MS = 15_000;
const CLOSE_LIMIT_MS = 2000;

/** A call through a user's adapter. Whatever the adapter gets wrong ends the call, and never as the agent's doing. */
export class ModuleWire implements Wire {
  readonly sampleRate: number;
  readonly sendDelayMs = 0;
  readonly carrier = "stream";
  readonly #target: Target<ModuleSettings>;
  readonly #clock: Clock;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #over = new AbortController();
  /** The deadlines of the sends that have yet to finish. */
  readonly #sending = new Set<Cancel>();
  #connection: AdapterConnection | undefined;
  #refuse: ((error: RigError) => void) | undefined;
  #closed: Promise<void> | undefined;

  constructor(target: Target<ModuleSettings>, clock: Clock) {
    this.#target = target;
    this.#clock = clock;
    this.sampleRate = target.settings.sampleRate;
  }

  connect(adapter: Adapter): Promise<void> {
    const call = adapterCall(this.#target, this.#over.signal, {
      post: (input) => this.#inputs.post(input),
      hangUp: () => {
        this.#refuse?.(new RigError({ code: "rejected", message: "It hung up before it had answered." }));
        this.#end("hung-up", "The agent hung up.");
      },
      fault: (what) => this.#fault(what),
    });
    return new Promise((resolve, reject) => {
      this.#refuse = reject;
      const open = async () => {
        const connection = await adapter(call);
        this.#connection = connection;
        if (this.#over.signal.aborted) return this.#close();
        const needed = [this.#target.rung === "audio" ? "sendAudio" : "sendText", "close"] as const;
        const missing = needed.find((name) => typeof connection?.[name] !== "function");
        if (missing) return this.#fault(`returned no ${missing} function`);
        this.#refuse = undefined;
        resolve();
      };
      open().catch((error) => this.#fault(`could not connect: ${thrownBy(error)}`));
    });
  }

  listen(listener: (input: WireInput) => void): void {
    this.#inputs.listen(listener);
  }

  pack(frame: Int16Array): () => void {
    const samples = frame.slice();
    return () => this.#send("sendAudio", () => this.#connection?.sendAudio?.(samples));
  }

  sendText(text: string): void {
    this.#send("sendText", () => this.#connection?.sendText?.(text));
  }

  /** An adapter may pass on all of an answer before its `sendText` finishes. */
  busy(): boolean {
    return this.#sending.size > 0;
  }

  hangUp(): Promise<void> {
    this.#inputs.close();
    for (const cancel of this.#sending) cancel();
    this.#over.abort();
    return (this.#closed ??= this.#close());
  }

  #send(name: string, send: () => unknown): void {
    if (this.#over.signal.aborted) return;
    const hung = () => this.#fault(`did not finish ${name} in ${duration(SEND_LIMIT_MS)}`);
    const cancel = after(this.#clock, SEND_LIMIT_MS, hung);
    this.#sending.add(cancel);
    void (async () => send())()
      .catch((error) => this.#fault(`threw ${thrownBy(error)} in ${name}`))
      .finally(() => {
        cancel();
        this.#sending.delete(cancel);
      });
  }

  /** The call is over, so nothing that `close` does can bear on it. */
  #close(): Promise<void> {
    return within(this.#clock, CLOSE_LIMIT_MS, (async () => this.#connection?.close())());
  }

  #fault(what: string): void {
    const message = `The adapter ${basename(this.#target.settings.path)} ${what}.`;
    const hint = "Check the agent's address and the adapter's code. docs/modules.md says what an adapter must do.";
    this.#refuse?.(new RigError({ code: "unreachable", message, hint }));
    this.#end("rig-fault", message);
  }

  #end(how: "hung-up" | "rig-fault", detail: string): void {
    this.#inputs.post({ type: "ended", how, detail });
    this.#inputs.close();
  }
}
