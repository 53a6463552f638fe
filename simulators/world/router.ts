import type { ToolRequest } from "./tool-request.ts";

/** How a channel's requests name their call. */
type Identification = "call" | "number" | "none";

export interface Party {
  callId: string;
  channel: string;
  from: string;
}

export type Route<Call> = { owner: Call } | { suspects: Call[]; error: string };

const digitsOf = (number = "") => number.replace(/\D/g, "");

/** Finds each request's call, and learns which channels say whose a request is. */
export class Router<Call extends Party> {
  readonly #open = new Map<string, Call>();
  readonly #closedIds = new Set<string>();
  readonly #closedNumbers = new Set<string>();
  readonly #learnt = new Map<string, Identification>();
  readonly #assumed: Identification;

  constructor(identifiesCalls: boolean) {
    this.#assumed = identifiesCalls ? "call" : "none";
  }

  get calls(): Call[] {
    return [...this.#open.values()];
  }

  add(call: Call): void {
    this.#open.set(call.callId, call);
  }

  remove(call: Call): void {
    this.#open.delete(call.callId);
    this.#closedIds.add(call.callId);
    this.#closedNumbers.add(digitsOf(call.from));
  }

  identification({ channel }: Pick<Party, "channel">): Identification {
    return this.#learnt.get(channel) ?? this.#assumed;
  }

  admits(call: Omit<Party, "callId">): boolean {
    const own = this.identification(call);
    if (own === "call") return true;
    // A channel that has shown nothing yet may turn out to identify by number.
    return this.calls.every((other) => {
      const theirs = this.identification(other);
      if (theirs === "call") return true;
      return (own === "number" || theirs === "number") && digitsOf(other.from) !== digitsOf(call.from);
    });
  }

  route({ callId, from }: Pick<ToolRequest, "callId" | "from">): Route<Call> {
    const number = digitsOf(from);
    if (callId) return this.#byId(callId, number);
    if (number) return this.#byNumber(number);
    const error = "The request names no call. Send X-Sidetone-Call or X-Sidetone-From.";
    return this.#onlyOne(this.calls, (call) => this.identification(call) === "none", error);
  }

  /** Notes how a request named this call. */
  learn({ channel }: Party, { callId, from }: Pick<ToolRequest, "callId" | "from">): void {
    if (callId && !this.#learnt.has(channel)) this.#learnt.set(channel, "call");
    // One request with only a number is enough to make numbers matter on this channel.
    if (!callId && digitsOf(from)) this.#learnt.set(channel, "number");
  }

  #byId(callId: string, number: string): Route<Call> {
    const owner = this.#open.get(callId);
    if (owner) return { owner };
    if (this.#closedIds.has(callId)) return { suspects: [], error: "The call in X-Sidetone-Call has ended." };
    const sharing = this.#withNumber(number);
    return { suspects: sharing.length > 0 ? sharing : this.calls, error: "X-Sidetone-Call names no open call." };
  }

  #byNumber(number: string): Route<Call> {
    const sharing = this.#withNumber(number);
    if (sharing.length === 0) {
      const suspects = this.#closedNumbers.has(number) ? [] : this.calls;
      return { suspects, error: "No open call is from the number in X-Sidetone-From." };
    }
    const error = "Several open calls are from the number in X-Sidetone-From. Send X-Sidetone-Call.";
    return this.#onlyOne(sharing, (call) => this.identification(call) !== "call", error);
  }

  #withNumber(number: string): Call[] {
    return this.calls.filter((call) => digitsOf(call.from) === number);
  }

  #onlyOne(calls: Call[], likely: (call: Call) => boolean, error: string): Route<Call> {
    const [owner, rival] = calls.length === 1 ? calls : calls.filter(likely);
    return owner && !rival ? { owner } : { suspects: calls, error };
  }
}
