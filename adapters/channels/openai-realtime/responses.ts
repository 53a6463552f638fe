import type { JsonObject } from "../../../rig/model/values.ts";

export type Send = (event: JsonObject & { type: string }) => void;

/** Asks for a response when there is something new to answer, and never while one is under way. */
export class Responses {
  readonly #send: Send;
  #state: "idle" | "asked" | "active" = "idle";
  #wanted = false;
  #callerSpeaking = false;
  readonly #toolsRunning = new Set<string>();
  /** Results that were sent, and that the server has yet to acknowledge. */
  readonly #unseen = new Set<string>();

  constructor(send: Send) {
    this.#send = send;
  }

  get active(): boolean {
    return this.#state === "active";
  }

  get busy(): boolean {
    return this.#state !== "idle" || this.#wanted || this.#toolsRunning.size > 0;
  }

  /** A tool that the server runs takes the time that it takes. */
  get awaitsServer(): boolean {
    return this.#state !== "idle" && this.#toolsRunning.size === 0;
  }

  want(): void {
    this.#wanted = true;
    this.#askIfDue();
  }

  toolStarted(id: string): void {
    this.#toolsRunning.add(id);
  }

  /** `output` is absent for a tool that the server ran. */
  toolEnded(id: string, output?: string): void {
    this.#toolsRunning.delete(id);
    if (output !== undefined) {
      this.#unseen.add(id);
      this.#send({ type: "conversation.item.create", item: { type: "function_call_output", call_id: id, output } });
    }
    this.want();
  }

  resultSeen(id: string): void {
    this.#unseen.delete(id);
  }

  callerStarted(): void {
    this.#callerSpeaking = true;
  }

  /** A response that the server makes by itself also answers every result that it has seen. */
  callerFinished(serverResponds: boolean): void {
    this.#callerSpeaking = false;
    if (!serverResponds) this.want();
    else if (this.#unseen.size === 0 && !this.active) this.#wanted = false;
  }

  started(): void {
    this.#state = "active";
  }

  ended(): void {
    this.#state = "idle";
    this.#askIfDue();
  }

  /** The server began a response of its own while our request was on its way. */
  overtaken(): void {
    if (this.#state === "asked") this.#state = "active";
    this.want();
  }

  #askIfDue(): void {
    if (!this.#wanted || this.#state !== "idle" || this.#callerSpeaking || this.#toolsRunning.size > 0) return;
    this.#wanted = false;
    this.#state = "asked";
    this.#send({ type: "response.create" });
  }
}
