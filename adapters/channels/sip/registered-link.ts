import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import { Authentication } from "../../wire/sip/digest.ts";
import type { SipNetwork } from "../../wire/sip/network.ts";
import { Registration } from "../../wire/sip/registration.ts";
import { T1_MS } from "../../wire/sip/timers.ts";
import { Deadline } from "./deadline.ts";
import type { Destination } from "./destination.ts";
import { notRegistered } from "./failures.ts";
import { accountOf, type Link, type LinkOptions, tryServers } from "./link.ts";
import { silent } from "./link-failures.ts";

interface RegisterOptions extends LinkOptions {
  /** The address of record. */
  address: string;
  /** Sees the first REGISTER. */
  tap?: Tap;
}

/** A link that stays registered until it is closed. */
export function openRegisteredLink(destination: Destination, options: RegisterOptions): Promise<Link> {
  const { deadline, settings, address, tap } = options;
  const authenticate = () => new Authentication(accountOf(settings), () => true);
  return tryServers(destination, options, async (link, patienceMs) => {
    const { clock } = deadline;
    const registration = new Registration({ ...link, clock, address, headers: destination.route, authenticate });
    const close = async () => {
      await registration.close();
      await link.close();
    };
    link.agent.passages.set(registration.callId, { tap });
    try {
      const outcome = await deadline.step(
        (fail, signal) => {
          link.watch("REGISTER", fail, signal);
          return registration.register();
        },
        (waitedMs) => silent(destination, "REGISTER", waitedMs),
        patienceMs,
      );
      if (outcome.response.status >= 300) throw notRegistered({ ...outcome, where: destination.where });
    } catch (error) {
      await close();
      throw error;
    }
    link.agent.passages.delete(registration.callId);
    link.watch("REGISTER", () => registration.renew(), new AbortController().signal);
    return { ...link, close };
  });
}

interface Shared {
  link: Promise<Link>;
  holders: number;
  opening: AbortController;
  /** Set once its last holder has gone. */
  closed?: Promise<void>;
}

const SHARED = new WeakMap<SipNetwork, Map<string, Shared>>();

/**
 * Calls that overlap share one registration, since many registrars keep only an account's latest. `owner` is the
 * network before any port range was put on it. The last holder to close its link unregisters.
 */
export async function shareRegisteredLink(owner: SipNetwork, destination: Destination, options: RegisterOptions) {
  const all = SHARED.get(owner) ?? new Map<string, Shared>();
  SHARED.set(owner, all);
  const key = JSON.stringify(options.settings);
  const last = all.get(key);
  const shared = last && !last.closed ? last : startSharing(destination, options, last?.closed);
  all.set(key, shared);
  shared.holders++;
  let released: Promise<void> | undefined;
  const release = async () => {
    if (--shared.holders > 0) return;
    shared.opening.abort();
    shared.closed = shared.link.then(
      (link) => link.close(),
      () => {},
    );
    await shared.closed;
    if (all.get(key) === shared) all.delete(key);
  };
  const close = () => (released ??= release());
  try {
    const late = (waitedMs: number) => silent(destination, "REGISTER", waitedMs);
    return { ...(await options.deadline.step(() => shared.link, late)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * It outlives the call that began it, and gives up just before that call would, so as to name its own step. It waits
 * for the last one to be `closed`, whose unregistering could otherwise undo it.
 */
function startSharing(destination: Destination, options: RegisterOptions, closed = Promise.resolve()): Shared {
  const opening = new AbortController();
  const deadline = new Deadline(options.deadline.clock, CONNECT_TIMEOUT_MS - T1_MS / 2, opening.signal);
  return { link: closed.then(() => openRegisteredLink(destination, { ...options, deadline })), holders: 0, opening };
}
