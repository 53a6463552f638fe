import type { IncomingSipCall, SipListener } from "../sip/answer.ts";
import { Switchboard } from "./switchboard.ts";

export interface Port {
  switchboard: Switchboard;
  /** It rejects if the port could not be opened, or registered. */
  listener: Promise<SipListener>;
  /** Once for each `take`. Never throws. */
  release(): Promise<void>;
}

type Listen = (onCall: (call: IncomingSipCall) => void, signal: AbortSignal) => Promise<SipListener>;

/** The SIP ports that calls share. Each is open, and registered, only while a call needs it. */
export class Ports {
  readonly #open = new Map<string, { port: Port; users: number }>();
  /** A port must be closed before it can be opened again. */
  #closing: Promise<unknown> = Promise.resolve();

  take(key: string, listen: Listen): Port {
    const entry = this.#open.get(key) ?? this.#add(key, listen);
    entry.users++;
    return entry.port;
  }

  #add(key: string, listen: Listen) {
    const switchboard = new Switchboard();
    const unneeded = new AbortController();
    const listener = this.#closing.then(() => listen((call) => switchboard.route(call), unneeded.signal));
    const release = async () => {
      if (--entry.users > 0) return;
      this.#open.delete(key);
      unneeded.abort();
      // Whoever took the port has been told why it did not open.
      const closed = listener.then((opened) => opened.close()).catch(() => {});
      this.#closing = this.#closing.then(() => closed);
      await closed;
    };
    const entry = { port: { switchboard, listener, release }, users: 0 };
    this.#open.set(key, entry);
    return entry;
  }
}
