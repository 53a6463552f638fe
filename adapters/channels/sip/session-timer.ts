import type { Cancel } from "../../../rig/ports/clock.ts";
import { splitParameters } from "../../wire/sip/fields.ts";
import { type Content, type Header, header, headerValues } from "../../wire/sip/message.ts";
import type { Timers } from "../../wire/sip/timers.ts";

/** RFC 4028 §4. */
const MIN_SECONDS = 90;
/** An answer may not go below the minimum. One that does is obeyed as far as this, which a retransmission fits in. */
const FLOOR_SECONDS = 2;
/** Well inside what a timer can count. */
const MAX_SECONDS = 7 * 24 * 3600;
const MAX_RAISES = 4;

export const TOO_SHORT: Header[] = [["Min-SE", String(MIN_SECONDS)]];

interface Session {
  seconds: number;
  /** Undefined while it is the answerer's to choose. */
  weRefresh: boolean | undefined;
}

interface SessionTimerOptions {
  timers: Timers;
  /** What this end asks for, if anything. */
  wantedMs: number | undefined;
  weRefresh: boolean | undefined;
  refresh(): void;
  onExpiry(detail: string): void;
}

function secondsIn(message: Content, name: string): number | undefined {
  const [digits] = splitParameters(header(message, name) ?? "");
  return /^\d+$/.test(digits) ? Math.min(Number(digits), MAX_SECONDS) : undefined;
}

/** `role` is this end's part in the message's transaction. */
function sessionIn(message: Content, role: "uac" | "uas"): Session | undefined {
  const seconds = secondsIn(message, "Session-Expires");
  const named = splitParameters(header(message, "Session-Expires") ?? "")[1]
    .get("refresher")
    ?.toLowerCase();
  return seconds ? { seconds, weRefresh: named === "uac" || named === "uas" ? named === role : undefined } : undefined;
}

function expiresHeader({ seconds, weRefresh }: Session, role: "uac" | "uas"): Header {
  const refresher = weRefresh === (role === "uac") ? "uac" : "uas";
  return ["Session-Expires", weRefresh === undefined ? `${seconds}` : `${seconds};refresher=${refresher}`];
}

function knowsTimers(request: Content): boolean {
  const tags = [...headerValues(request, "Supported"), ...headerValues(request, "Require")];
  return tags.some((tag) => tag.toLowerCase() === "timer");
}

/** Keeps a call alive, and ends one whose far end has stopped doing so (RFC 4028). Every INVITE and UPDATE renews it. */
export class SessionTimer {
  readonly #options: SessionTimerOptions;
  readonly #wanted: Session | undefined;
  #session: Session | undefined;
  #minSeconds = MIN_SECONDS;
  #raises = 0;
  #running: Cancel[] = [];

  constructor(options: SessionTimerOptions) {
    const { wantedMs, weRefresh } = options;
    this.#options = options;
    this.#wanted = wantedMs === undefined ? undefined : { seconds: Math.ceil(wantedMs / 1000), weRefresh };
    this.#session = this.#wanted;
  }

  /** For an INVITE or UPDATE of this end's. */
  requestHeaders(): Header[] {
    if (!this.#session) return [];
    const session = { ...this.#session, seconds: Math.max(this.#session.seconds, this.#minSeconds) };
    return [expiresHeader(session, "uac"), ["Min-SE", String(this.#minSeconds)]];
  }

  /** Takes a 422, and says whether the request is worth sending again. */
  raise(refusal: Content): boolean {
    const seconds = secondsIn(refusal, "Min-SE") ?? 0;
    const asked = this.#session ? Math.max(this.#session.seconds, this.#minSeconds) : 0;
    if (seconds <= asked || ++this.#raises > MAX_RAISES) return false;
    this.#minSeconds = Math.max(this.#minSeconds, seconds);
    this.#session = { seconds, weRefresh: this.#session?.weRefresh };
    return true;
  }

  /** Takes the 2xx to this end's request. A far end that knows no timers leaves the refreshing to this one (§7.2). */
  takeAnswer(response: Content): void {
    const given = sessionIn(response, "uac");
    const session = given ?? (this.#wanted && this.#session);
    this.#start(session && { seconds: session.seconds, weRefresh: given?.weRefresh ?? true });
  }

  /** Only a sender that knows timers can be told so (§9). */
  isTooShort(request: Content): boolean {
    return knowsTimers(request) && (sessionIn(request, "uas")?.seconds ?? MIN_SECONDS) < MIN_SECONDS;
  }

  /** Takes a request that is being accepted, and gives the headers for its 2xx. */
  answer(request: Content): Header[] {
    this.#minSeconds = Math.max(this.#minSeconds, secondsIn(request, "Min-SE") ?? 0);
    const asked =
      sessionIn(request, "uas") ??
      (this.#wanted && { ...this.#wanted, seconds: Math.max(this.#wanted.seconds, this.#minSeconds) });
    const weRefresh = !knowsTimers(request) || (asked?.weRefresh ?? this.#options.weRefresh ?? false);
    const session = asked && { seconds: asked.seconds, weRefresh };
    this.#start(session);
    if (!session) return [];
    const required: Header[] = knowsTimers(request) ? [["Require", "timer"]] : [];
    return [expiresHeader(session, "uas"), ...required];
  }

  #start(session: Session | undefined): void {
    for (const cancel of this.#running.splice(0)) cancel();
    this.#session = session;
    if (!session) return;
    const { timers, refresh, onExpiry } = this.#options;
    const lengthMs = 1000 * Math.max(session.seconds, FLOOR_SECONDS);
    const expire = (why: string) => () => onExpiry(`The session timer of ${session.seconds} s ran out: ${why}.`);
    // §10: the end that waits hangs up a little early, before a proxy forgets the call.
    const waitMs = lengthMs - Math.min(32_000, lengthMs / 3);
    this.#running = session.weRefresh
      ? [timers.after(lengthMs / 2, refresh), timers.after(lengthMs, expire("the far end accepted no refresh"))]
      : [timers.after(waitMs, expire("the far end was to refresh it, and did not"))];
  }
}
