import type { WireInput } from "../../../rig/ports/wire.ts";
import { reasonOf } from "../../wire/sip/compose.ts";
import { parseUri, splitParameters, uriOf } from "../../wire/sip/fields.ts";
import { type Header, header, headerValues, identify } from "../../wire/sip/message.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import type { Timers } from "../../wire/sip/timers.ts";
import type { DialogRequests } from "./dialog-requests.ts";

/** How long either end waits for the last word on a transfer. */
const SUBSCRIPTION_SECONDS = 120;
/** In one call. Further ones are declined. */
const MAX_TRANSFERS = 20;
const MAX_TARGET_CHARS = 500;
const TEL_URI = /^tel:\+?[\da-f*#%().-]+(?:;[!-~]*)?$/i;

type Asking = Pick<ServerTransaction, "request" | "respond">;

interface TransferOptions {
  requests: Pick<DialogRequests, "send" | "closed">;
  timers: Timers;
  contact: Header;
  onInput(input: WireInput): void;
}

interface Asked {
  /** Its CSeq, once it is accepted. */
  id?: string;
  settle(status: number): void;
}

function isTarget(uri: string): boolean {
  return uri.length <= MAX_TARGET_CHARS && !/[<>"]/.test(uri) && (TEL_URI.test(uri) || parseUri(uri) !== undefined);
}

/** Less its password and its headers, which can hold secrets and say nothing of who is called. */
function targetOf(uri: string): string {
  return uri.replace(/^(sips?:[^:@]*):[^@]*@/i, "$1@").replace(/\?[^@]*$/, "");
}

/** REFER and its NOTIFYs, both ways (RFC 3515). The target is never dialled: whoever listens says how it fares. */
export class Transfers {
  readonly #options: TransferOptions;
  #taken = 0;
  /** This end's REFER that awaits its outcome. */
  #asked: Asked | undefined;

  constructor(options: TransferOptions) {
    this.#options = options;
  }

  takeRefer(transaction: Asking): void {
    const { request, respond } = transaction;
    const [uri = "", ...others] = headerValues(request, "Refer-To").map(uriOf);
    if (/^(?!sips?:|tel:)[a-z]+:/i.test(uri)) respond(416);
    else if (others.length > 0 || !isTarget(uri)) respond(400);
    else if (++this.#taken > MAX_TRANSFERS) respond(603);
    else this.#accept(transaction, targetOf(uri));
  }

  /** Resolves to the new call's final status or the REFER's refusal: 408 if neither came, and 487 if the call ended. */
  ask(target: string): Promise<number> {
    const { requests, timers, contact } = this.#options;
    if (!isTarget(target)) return Promise.resolve(400);
    if (this.#asked) return Promise.resolve(491);
    return new Promise((resolve) => {
      const asked: Asked = {
        settle: (status) => {
          if (this.#asked === asked) this.#asked = undefined;
          stopWaiting();
          resolve(status);
        },
      };
      this.#asked = asked;
      const stopWaiting = timers.after(1000 * SUBSCRIPTION_SECONDS, () => asked.settle(408));
      void requests.send("REFER", { headers: [contact, ["Refer-To", `<${target}>`]] }).then((response) => {
        if (response && response.status < 300) asked.id = String(identify(response).sequence);
        else asked.settle(response?.status ?? (requests.closed ? 487 : 408));
      });
    });
  }

  takeNotify({ request, respond }: Asking): void {
    const [event, parameters] = splitParameters(header(request, "Event") ?? "");
    const [asked, id] = [this.#asked, parameters.get("id")];
    const isRefer = event.toLowerCase() === "refer";
    const isAwaited = isRefer && asked && !(id && asked.id && id !== asked.id);
    respond(isAwaited ? 200 : isRefer ? 481 : 489);
    if (!isAwaited) return;
    const status = Number(/^\s*SIP\/2\.0 ([1-6]\d\d)\b/i.exec(request.body)?.[1]);
    if (status >= 200) asked.settle(status);
    else if (/^terminated\b/i.test(header(request, "Subscription-State") ?? "")) asked.settle(408);
  }

  close(): void {
    this.#asked?.settle(487);
  }

  #accept({ request, respond }: Asking, target: string): void {
    // RFC 4488: the sender wants no news of the transfer.
    let over = /^false\b/i.test(header(request, "Refer-Sub") ?? "");
    const unsubscribed: Header[] = over ? [["Refer-Sub", "false"]] : [];
    respond(202, { headers: [this.#options.contact, ...unsubscribed] });
    const report = (status: number) => {
      if (over) return;
      over = status >= 200;
      this.#notify(identify(request).sequence, status);
    };
    report(100);
    this.#options.onInput({ type: "transfer", target, report });
  }

  #notify(id: number, status: number): void {
    const { requests, contact } = this.#options;
    const headers: Header[] = [
      contact,
      ["Event", `refer;id=${id}`],
      ["Subscription-State", status < 200 ? `active;expires=${SUBSCRIPTION_SECONDS}` : "terminated;reason=noresource"],
      ["Content-Type", "message/sipfrag;version=2.0"],
    ];
    void requests.send("NOTIFY", { headers, body: `SIP/2.0 ${status} ${reasonOf(status)}\r\n` });
  }
}
