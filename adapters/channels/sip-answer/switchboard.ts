import querystring from "node:querystring";
import { parseUri, uriOf } from "../../wire/sip/fields.ts";
import { header } from "../../wire/sip/message.ts";
import type { IncomingSipCall } from "../sip/answer.ts";
import { CALL_HEADER } from "../sip/call.ts";

/** The parameter of the SIP URI that carries the call's id. */
export const CALL_PARAMETER = "sidetone";

/** One of the rig's calls, for as long as it takes the agent's INVITEs. */
export interface Seat {
  callId: string;
  number: string;
  onCall(call: IncomingSipCall): void;
  /** An INVITE came that named no call, and no number that was expected. */
  onStray(dialled: string): void;
}

/** A number is written in many ways, but a missing country code is not one that can be told from a wrong number. */
function plain(number: string): string {
  return number.replace(/^\+|[ ().-]/g, "").toLowerCase();
}

function namesIn({ request }: IncomingSipCall): { ids: string[]; numbers: string[] } {
  const uris = [request.uri, uriOf(header(request, "To") ?? "")];
  const parameters = uris.flatMap((uri) => parseUri(uri)?.parameters.get(CALL_PARAMETER) || []);
  const users = uris.flatMap((uri) => /^(?:sips?:(?=.*@)|tel:)([^:;@]+)/i.exec(uri)?.[1] ?? []);
  const decode = (text: string) => querystring.unescape(text);
  return { ids: [header(request, CALL_HEADER) || [], parameters.map(decode)].flat(), numbers: users.map(decode) };
}

/** Gives each INVITE at one port to the call that asked for it, or to none. */
export class Switchboard {
  readonly #seats = new Set<Seat>();
  readonly #waiting = new Map<Seat, () => void>();
  /** The agent has been seen to pass on a call's id. From then on nothing else counts. */
  #agentNamesCalls = false;

  /** Calls to one number cannot be told apart by it, so they take turns, unless the agent names its calls. */
  seat(seat: Seat): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.set(seat, resolve);
      this.#admit();
    });
  }

  leave(seat: Seat): void {
    this.#seats.delete(seat);
    this.#waiting.delete(seat);
    this.#admit();
  }

  route(call: IncomingSipCall): void {
    const { ids, numbers } = namesIn(call);
    const isNamed = ids.length > 0;
    const [seat, ...others] = [...this.#seats].filter(({ callId, number }) =>
      isNamed ? ids.every((id) => id === callId) : !this.#agentNamesCalls && numbers.map(plain).includes(plain(number)),
    );
    if (!seat || others.length > 0) {
      call.reject(404);
      if (!isNamed) for (const each of this.#seats) each.onStray(numbers[0] ?? "");
      return;
    }
    seat.onCall(call);
    this.#agentNamesCalls ||= isNamed;
    this.#admit();
  }

  #admit(): void {
    for (const [seat, resolve] of this.#waiting) {
      const isTaken = [...this.#seats].some(({ number }) => plain(number) === plain(seat.number));
      if (isTaken && !this.#agentNamesCalls) continue;
      this.#waiting.delete(seat);
      this.#seats.add(seat);
      resolve();
    }
  }
}
