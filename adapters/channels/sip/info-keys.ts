import { KEYS } from "../../wire/rtp/keys.ts";
import { splitParameters } from "../../wire/sip/fields.ts";
import { header } from "../../wire/sip/message.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import type { Timers } from "../../wire/sip/timers.ts";
import type { DialogRequests } from "./dialog-requests.ts";

const RELAY = "application/dtmf-relay";
const PLAIN = "application/dtmf";

/** Presses keys by INFO. No standard gives their form: these are the two that gateways use. */
export class InfoKeys {
  readonly #requests: Pick<DialogRequests, "send">;
  readonly #timers: Timers;
  #type = RELAY;
  #presses = Promise.resolve();

  constructor(requests: Pick<DialogRequests, "send">, timers: Timers) {
    this.#requests = requests;
    this.#timers = timers;
  }

  /** It goes when the key comes up, as from a gateway, so that no reply can start before the press has ended. */
  pressKey(key: string, lengthMs: number): void {
    const keyUp = new Promise<void>((resolve) => this.#timers.after(lengthMs, resolve));
    this.#presses = Promise.all([this.#presses, keyUp]).then(() => this.#send(key.toUpperCase(), lengthMs));
  }

  async #send(key: string, lengthMs: number): Promise<void> {
    const body = this.#type === RELAY ? `Signal=${key}\r\nDuration=${Math.round(lengthMs)}\r\n` : key;
    const response = await this.#requests.send("INFO", { headers: [["Content-Type", this.#type]], body });
    if (response?.status !== 415 || this.#type === PLAIN) return;
    this.#type = PLAIN;
    await this.#send(key, lengthMs);
  }
}

/** Answers an INFO, and passes on the key that it holds. An empty one only asks whether the call is up. */
export function takeInfo(
  { request, respond }: Pick<ServerTransaction, "request" | "respond">,
  onKey: (key: string) => void,
): void {
  const type = splitParameters(header(request, "Content-Type") ?? "")[0].toLowerCase();
  if (request.body && type !== RELAY && type !== PLAIN) {
    respond(415, { headers: [["Accept", `${RELAY}, ${PLAIN}`]] });
    return;
  }
  const signal = (type === RELAY ? /^signal[ \t]*=(.*)/im.exec(request.body)?.[1] : request.body)?.trim() ?? "";
  // Some gateways give the event's number, in which * is 10 and # is 11. 16 is a flash, and no key.
  const isNumber = /^\d{1,2}$/.test(signal);
  const key = isNumber ? KEYS[Number(signal)] : [...KEYS].find((one) => one === signal.toUpperCase());
  respond(key || isNumber || !request.body ? 200 : 400);
  if (key) onKey(key);
}
