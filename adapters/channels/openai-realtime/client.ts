import { RigError } from "../../../rig/model/errors.ts";
import type { Json, JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { interrupted } from "../../wire/http/failures.ts";
import { Conversation } from "./conversation.ts";
import { eventIn, type ServerEvent } from "./events.ts";
import { refusal } from "./failures.ts";
import type { RealtimeSettings } from "./protocol.ts";
import type { Send } from "./responses.ts";
import { sessionFor, unfitness, valueIn } from "./session.ts";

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
  #failed = false;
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
    if (event === "ignored" || this.#failed) return;
    if (event === "malformed") {
      if (!this.#malformed.has(json.type)) this.#note(`A ${json.type} event that lacks its fields was ignored.`);
      this.#malformed.add(json.type);
    } else if (this.#conversation) this.#conversation.take(event);
    else this.#open(event);
  }

  /** Takes the transport's own inputs too. Packets from before the answer are silence, and would delay all that follow. */
  readonly post = (input: WireInput): void => {
    if (this.#conversation || input.type === "signal") this.inputs.post(input);
    if (input.type !== "ended") return;
    this.inputs.close();
    const message = `The session did not open. ${input.detail}`;
    this.#fail(
      new RigError({ code: input.how === "protocol" || input.how === "unreachable" ? input.how : "rejected", message }),
    );
  };

  readonly #send: Send = (event) => this.#parts.send({ ...event, event_id: `${event.type}-${++this.#sentCount}` });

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
    this.#failed = true;
    this.#settle(error);
  }

  #note(summary: string): void {
    this.post({ type: "signal", atMs: this.#parts.clock.nowMs(), direction: "received", summary });
  }
}
