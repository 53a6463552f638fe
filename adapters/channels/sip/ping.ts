import { RigError } from "../../../rig/model/errors.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { MAX_FORWARDS, newToken } from "../../wire/sip/compose.ts";
import type { Header } from "../../wire/sip/message.ts";
import { hostPort, type SipNetwork } from "../../wire/sip/network.ts";
import { withinPorts } from "../../wire/sip/port-range.ts";
import { Deadline } from "./deadline.ts";
import { destinationOf } from "./destination.ts";
import { type Link, tryServers } from "./link.ts";
import { ServerDown } from "./link-failures.ts";
import type { DialSettings } from "./settings.ts";

/**
 * Sends OPTIONS, which rings nobody (RFC 3261 §11), and gives the final status. Any status shows that SIP is spoken.
 * It sends no credentials, and does not register.
 */
export async function pingSip(network: SipNetwork, settings: DialSettings, clock: Clock, timeoutMs: number) {
  const destination = destinationOf(settings.uri, settings);
  if (!destination) throw new RigError({ code: "bad-input", message: "The channel's uri is not a SIP URI." });
  const deadline = new Deadline(clock, timeoutMs);
  const options = { network: withinPorts(network, settings.ports), settings, deadline };
  // No message names the address, which can come from a variable.
  return tryServers({ ...destination, where: "that address" }, options, (link, patienceMs) => {
    const work = (fail: (error: RigError) => void, signal: AbortSignal) => {
      link.watch("OPTIONS request", fail, signal);
      return ask(link, settings.uri);
    };
    return deadline.step(work, silent, patienceMs).finally(link.close);
  });
}

function ask({ agent, local, peer, destination }: Link, uri: string): Promise<number> {
  const headers: Header[] = [
    agent.newVia(local),
    MAX_FORWARDS,
    ...destination.route,
    ["From", `<sip:sidetone@${hostPort(local)}>;tag=${newToken()}`],
    ["To", `<${uri}>`],
    ["Call-ID", newToken()],
    ["CSeq", "1 OPTIONS"],
  ];
  return new Promise((resolve) => {
    agent.request({ method: "OPTIONS", uri, headers, body: "" }, peer, ({ status }) => {
      if (status >= 200) resolve(status);
    });
  });
}

function silent(waitedMs: number): RigError {
  return new ServerDown({
    code: "unreachable",
    message: `Nothing answered a SIP OPTIONS request in ${duration(waitedMs)}.`,
    hint: "Check the uri, and that no firewall drops SIP either way. An agent that ignores OPTIONS may still take calls.",
  });
}
