import { createHash } from "node:crypto";
import { newToken } from "./compose.ts";
import { quoted, splitOutside, unquoted } from "./fields.ts";
import { type Header, headersNamed, type SipRequest, type SipResponse } from "./message.ts";

export interface Account {
  username: string;
  password: string;
}

/** Why a challenge was not answered. `untrusted` is one from a host that may not be sent the credentials. */
export type Unanswered = "no-account" | "untrusted" | "unsupported" | "refused";

export interface Challenge {
  /** The header that answers it. */
  answerIn: string;
  realm: string;
  parameters: Map<string, string>;
}

const HASHES = new Map([
  ["MD5", "md5"],
  ["SHA-256", "sha256"],
  ["SHA-512-256", "sha512-256"],
]);
const ANSWER_HEADERS = { "WWW-Authenticate": "Authorization", "Proxy-Authenticate": "Proxy-Authorization" };
/** A proxy and a phone, each with a stale nonce, and one to spare. */
const MAX_ROUNDS = 5;
const MAX_REALMS = 4;

export function isChallenge({ status }: SipResponse): boolean {
  return status === 401 || status === 407;
}

function hashOf({ parameters }: Challenge): string | undefined {
  return HASHES.get((parameters.get("algorithm") ?? "MD5").toUpperCase().replace(/-SESS$/, ""));
}

/** "" where none is asked for, and undefined where none that is offered is known. */
function qopOf({ parameters }: Challenge): string | undefined {
  const offered = parameters.get("qop")?.toLowerCase().split(",") ?? [""];
  return ["auth", "auth-int", ""].find((qop) => offered.some((one) => one.trim() === qop));
}

/** One header can hold several challenges: each starts with its scheme. */
function parseChallenges(value: string, answerIn: string): Challenge[] {
  const found: Map<string, string>[] = [];
  let parameters = new Map<string, string>();
  for (const part of splitOutside(value, ",")) {
    const [, scheme, name = "", text = ""] = /^(?:([\w-]+)\s+)?([\w-]+)\s*=(.*)$/s.exec(part) ?? [];
    if (scheme) parameters = new Map();
    if (scheme?.toLowerCase() === "digest") found.push(parameters);
    parameters.set(name.toLowerCase(), unquoted(text.trim()));
  }
  return found.map((parameters) => ({ answerIn, realm: parameters.get("realm") ?? "", parameters }));
}

/** For each realm, the first that can be answered (RFC 8760 §2.4). */
function challengesIn(response: SipResponse): Map<string, Challenge> {
  const usable = Object.entries(ANSWER_HEADERS)
    .flatMap(([name, answerIn]) =>
      headersNamed(response, name).flatMap(([, value]) => parseChallenges(value, answerIn)),
    )
    .filter((challenge) => challenge.parameters.has("nonce") && hashOf(challenge) && qopOf(challenge) !== undefined);
  const byRealm = new Map(usable.reverse().map((one) => [`${one.answerIn} ${one.realm}`, one]));
  return new Map([...byRealm].slice(-MAX_REALMS));
}

/** RFC 7616 §3.4. */
export function answerTo(challenge: Challenge, account: Account, request: SipRequest, uses: number, cnonce: string) {
  const { realm, parameters } = challenge;
  const [algorithm, opaque, nonce = ""] = ["algorithm", "opaque", "nonce"].map((name) => parameters.get(name));
  const hash = (...parts: string[]) =>
    createHash(hashOf(challenge) ?? "md5")
      .update(parts.join(":"))
      .digest("hex");
  const qop = qopOf(challenge);
  const count = uses.toString(16).padStart(8, "0");
  const isSession = /-sess$/i.test(algorithm ?? "");
  const secret = hash(account.username, realm, account.password);
  const subject = hash(request.method, request.uri, ...(qop === "auth-int" ? [hash(request.body)] : []));
  const key = isSession ? hash(secret, nonce, cnonce) : secret;
  const response = hash(key, nonce, ...(qop ? [count, cnonce, qop] : []), subject);
  const fields = [
    `username=${quoted(account.username)}, realm=${quoted(realm)}, nonce=${quoted(nonce)}`,
    `uri=${quoted(request.uri)}, response="${response}"`,
    algorithm && `algorithm=${algorithm}`,
    (qop || isSession) && `cnonce="${cnonce}"`,
    qop && `qop=${qop}, nc=${count}`,
    opaque !== undefined && `opaque=${quoted(opaque)}`,
  ];
  return `Digest ${fields.filter(Boolean).join(", ")}`;
}

/** The challenges that one request meets, as it is sent again and again (RFC 3261 §22). */
export class Authentication {
  /** Set once a challenge has gone unanswered. */
  unanswered: Unanswered | undefined;
  readonly #account: Account | undefined;
  readonly #trusts: (challenge: Challenge) => boolean;
  readonly #answered = new Map<string, { challenge: Challenge; cnonce: string; uses: number }>();
  #latest = new Map<string, Challenge>();
  #rounds = 0;

  constructor(account: Account | undefined, trusts: (challenge: Challenge) => boolean) {
    this.#account = account;
    this.#trusts = trusts;
  }

  get signed(): boolean {
    return this.#answered.size > 0;
  }

  /** Says whether the request should be signed and sent again. */
  accept(response: SipResponse): boolean {
    if (!isChallenge(response)) return false;
    const offered = challengesIn(response);
    const trusted = new Map([...offered].filter(([, challenge]) => this.#trusts(challenge)));
    // Asked twice running, the password is wrong, and further tries could have the account locked.
    const isRepeated = [...trusted].some(
      ([key, { parameters }]) => this.#latest.has(key) && parameters.get("stale")?.toLowerCase() !== "true",
    );
    if (!this.#account) this.unanswered = "no-account";
    else if (offered.size === 0) this.unanswered = "unsupported";
    else if (trusted.size === 0) this.unanswered = "untrusted";
    else if (isRepeated || ++this.#rounds > MAX_ROUNDS) this.unanswered = "refused";
    if (this.unanswered) return false;
    this.#latest = trusted;
    for (const [key, challenge] of trusted) this.#answered.set(key, { challenge, cnonce: newToken(), uses: 0 });
    return true;
  }

  sign(request: SipRequest): SipRequest {
    const account = this.#account;
    if (!account) return request;
    const answers = [...this.#answered.values()].map(
      (one): Header => [one.challenge.answerIn, answerTo(one.challenge, account, request, ++one.uses, one.cnonce)],
    );
    return { ...request, headers: [...request.headers, ...answers] };
  }
}
