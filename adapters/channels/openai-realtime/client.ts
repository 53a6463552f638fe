import { RigError } from "../../../rig/model/errors.ts";
import type { Json, JsonObject } from "../../../rig/model/values.ts";
import { duration, quote } from "../../../rig/model/wording.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { interrupted } from "../../wire/http/failures.ts";
import { Conversation } from "./conversation.ts";
import { eventIn, type ServerEvent } from "./events.ts";
import { endingOf, refusal, serverFailure } from "./failures.ts";
import type { RealtimeSettings } from "./protocol.ts";
import type { Send } from "./responses.ts";
import { sessionFor, unfitness, valueIn } from "./session.ts";

/** Shorter than a caller's patience, after which the silence would be put down to the agent. */
export const STALL_MS = 7000;

interface ClientParts {
  target: Target<RealtimeSettings>;
  clock: Clock;
  send(event: JsonObject): void;
}

/** One Realtime session, over either transport: it opens the session, and then holds its conversation. */
export class Client {
  readonly inputs = new Mailbox<WireInput>();
  readonly #parts: ClientParts;
  readonly #opened: Promise<Conversation | RigError>;
  readonly #malformed = new Set<Json | undefined>();
  #settle: (outcome: Conversation | RigError) => void = () => {};
  #conversation: Conversation | undefined;
  #cancelWatch = () => {};
  #closed = false;
  #sentCount = 0;

  constructor(parts: ClientParts) {
    this.#parts = parts;
    this.#opened = new Promise((resolve) => (this.#settle = resolve));
  }

  /** Only the signal bounds its time. */
  async opened(signal: AbortSignal): Promise<Conversation> {
    const abort = () => this.#fail(interrupted());
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    const outcome = await this.#opened;
    signal.removeEventListener("abort", abort);
    if (outcome instanceof RigError) throw outcome;
    return outcome;
  }

  receive(json: JsonObject): void {
    const event = eventIn(json);
    if (this.#closed) return;
    if (event === "malformed") {
      if (!this.#malformed.has(json.type)) this.#note(`A ${json.type} event that lacks its fields was ignored.`);
      this.#malformed.add(json.type);
    } else if (event !== "ignored") {
      if (this.#conversation) this.#conversation.take(event);
      else this.#open(event);
    }
    this.#watch();
  }

  close(): void {
    this.#closed = true;
    this.#cancelWatch();
    this.inputs.close();
  }

  /** Takes the transport's own inputs too. Packets from before the answer are silence, and would delay all that follow. */
  readonly post = (input: WireInput): void => {
    if (input.type !== "ended") {
      if (this.#conversation || input.type === "signal") this.inputs.post(input);
      return;
    }
    const detail = input.detail.replace(/^The agent/, "The server");
    const broke = input.how === "lost" || input.how === "protocol" || input.how === "rejected";
    this.inputs.post(broke ? endingOf(serverFailure(`The Realtime session broke off. ${detail}`)) : input);
    const message = `The session did not open. ${detail}`;
    this.#fail(input.how === "unreachable" ? new RigError({ code: input.how, message }) : serverFailure(message));
  };

  readonly #send: Send = (event) => {
    this.#parts.send({ ...event, event_id: `${event.type}-${++this.#sentCount}` });
    if (event.type === "response.create") this.#watch();
  };

  #watch(): void {
    this.#cancelWatch();
    if (this.#closed || !this.#conversation?.awaitsServer) return;
    this.#cancelWatch = after(this.#parts.clock, STALL_MS, () =>
      this.post(endingOf(serverFailure(`The server sent nothing for ${duration(STALL_MS)} while it owed a response.`))),
    );
  }

  #open(event: ServerEvent): void {
    const { target, clock } = this.#parts;
    if (event.type === "error") this.#fail(refusal("The server refused the session", event.error));
    else if (event.type === "session.created") {
      this.#send({ type: "session.update", session: sessionFor(target.settings, target.rung) });
    } else if (event.type === "session.updated") {
      const { session } = event;
      const message = unfitness(session, target.rung);
      if (message) {
        this.#fail(new RigError({ code: "unreachable", message, hint: "Change the session, or use a lower rung." }));
        return;
      }
      this.#note(`${event.type}: model ${quote(String(valueIn(session, "model") ?? "unnamed"), 80)}`);
      this.#conversation = new Conversation({ target, session, clock, send: this.#send, post: this.post });
      this.#settle(this.#conversation);
    }
  }

  #fail(error: RigError): void {
    this.close();
    this.#settle(error);
  }

  #note(summary: string): void {
    this.post({ type: "signal", atMs: this.#parts.clock.nowMs(), direction: "received", summary });
  }
}
