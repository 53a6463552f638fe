import { isLocal } from "../../../rig/inputs/agent/address.ts";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration, quote } from "../../../rig/model/wording.ts";
import type { Dial } from "../../../rig/ports/channel.ts";
import { hostOf, interrupted } from "../../wire/http/failures.ts";
import { parseUri } from "../../wire/sip/fields.ts";
import { hostPort, type SipNetwork } from "../../wire/sip/network.ts";
import { Timers } from "../../wire/sip/timers.ts";
import { listenForSip } from "../sip/answer.ts";
import { CALL_HEADER } from "../sip/call.ts";
import { Phone } from "./phone.ts";
import { Ports } from "./ports.ts";
import type { SipAnswerSettings } from "./protocol.ts";
import { CALL_PARAMETER, type Seat } from "./switchboard.ts";
import { trigger, WEBHOOK_STEP } from "./trigger.ts";

const LOOPBACK = { host: "127.0.0.1", port: 0 };

/** Has the agent call the rig. `network` and `ask` stand in for the machine's own and for the webhook. */
export function callAwaiter(network?: SipNetwork, ask = trigger): Dial<SipAnswerSettings> {
  const ports = new Ports();
  return async (target, { clock, signal, tap }) => {
    if (signal.aborted) throw interrupted();
    const { settings, callId, pickUp = { as: "answer", ringMs: 0 } } = target;
    const { url, method, headers, json, form, number: given, callWithin, listen = LOOPBACK, ...sip } = settings;
    const number = given ?? parseUri(sip.register ?? "")?.user ?? target.from;
    const port = ports.take(JSON.stringify([listen, sip]), (onCall, unneeded) =>
      listenForSip({ ...sip, ...listen, clock, network, signal: unneeded }, onCall),
    );
    // The webhook may stay open for as long as the call does, and to cut it may end the call.
    const webhook = new AbortController();
    const release = () => {
      webhook.abort();
      port.switchboard.leave(seat);
      return port.release();
    };
    const phone = new Phone({ pickUp, clock, tap, settings, release });
    const wait: Wait = { isAsked: false };
    const seat: Seat = { callId, number, onCall: (call) => phone.ring(call), onStray: (to) => (wait.stray ??= to) };

    const timers = new Timers(clock);
    let giveUp: (error: unknown) => void = () => {};
    const givenUp = new Promise<never>((_, reject) => (giveUp = reject));
    const interrupt = () => giveUp(interrupted());
    signal.addEventListener("abort", interrupt);
    try {
      const listener = await Promise.race([givenUp, port.listener]);
      await Promise.race([givenUp, port.switchboard.seat(seat)]);
      const where = hostPort({ host: sip.publicAddress ?? listen.host, port: listener.port });
      // Once the phone has rung, the webhook's answer is about how the call went.
      const unlessRung = (error: unknown) => phone.hasRung || giveUp(error);
      const quotes = { number, callId, uri: uriFor(seat, where, sip.transport) };
      void ask(target, quotes, webhook.signal).then(() => (wait.isAsked = true), unlessRung);
      const limitMs = callWithin ?? CONNECT_TIMEOUT_MS;
      timers.after(limitMs, () => unlessRung(noCall(settings, number, where, limitMs, wait)));
      return await Promise.race([givenUp, phone.wire]);
    } catch (error) {
      await phone.close();
      throw error;
    } finally {
      signal.removeEventListener("abort", interrupt);
      timers.stop();
    }
  };
}

export const awaitSipCall = callAwaiter();

/** What has happened while no call came. */
interface Wait {
  isAsked: boolean;
  /** The number that the first unmatched call dialled. */
  stray?: string;
}

function uriFor({ number, callId }: Seat, where: string, transport = "udp"): string {
  const by = transport === "udp" ? "" : `;transport=${transport}`;
  return `sip:${number}@${where}${by};${CALL_PARAMETER}=${encodeURIComponent(callId)}`;
}

function noCall(settings: SipAnswerSettings, number: string, where: string, limitMs: number, wait: Wait): RigError {
  if (wait.stray !== undefined) {
    const dialled = quote(wait.stray.replace(/\p{C}/gu, "").slice(0, 40));
    return new RigError({
      code: "unreachable",
      message: `A call to ${dialled} reached ${where} and was refused, since nothing showed it to be the call to ${number} that was asked for.`,
      hint: `Have the agent dial {uri} or send ${CALL_HEADER}, or set the channel's number to the one that arrives.`,
    });
  }
  if (!wait.isAsked) {
    return new RigError({
      code: "unreachable",
      message: `${WEBHOOK_STEP}: ${hostOf(settings.url)} did not answer within ${duration(limitMs)}.`,
      hint: "Check the channel's url, or raise callWithin.",
    });
  }
  if (isLocal(`sip:${where}`) && !isLocal(settings.url) && settings.register === undefined) {
    return new RigError({
      code: "unreachable",
      message: `No call reached ${where}, which only this machine can dial, and the webhook is on another.`,
      hint: "Set listen to an address that the agent can reach, or register with its phone system.",
    });
  }
  return new RigError({
    code: "rejected",
    message: `The agent took the webhook's request, and no call reached ${where} within ${duration(limitMs)}.`,
    hint: "Look in the agent's log for what it dialled, and check that it can reach the channel's listen address.",
  });
}
