import { isIP } from "node:net";
import { RigError } from "../../../rig/model/errors.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { MAX_FORWARDS, newToken } from "../../wire/sip/compose.ts";
import { parseUri } from "../../wire/sip/fields.ts";
import type { Header } from "../../wire/sip/message.ts";
import { type DatagramSocket, type Endpoint, hostPort, type Network } from "../../wire/sip/network.ts";
import { T1_MS, Timers } from "../../wire/sip/timers.ts";
import { udpTransport } from "../../wire/sip/transport.ts";
import { UserAgent } from "../../wire/sip/user-agent.ts";
import type { SipSettings } from "./protocol.ts";

/** No message names the address, which can come from a variable. */
const FAILURES = {
  host: ["The SIP host is unknown, or there is no route to it.", "Check the host in the channel's uri."],
  bind: [
    "No UDP port could be opened to call from.",
    "Set localAddress to an address of this machine, or leave it out.",
  ],
  closed: ["Nothing listens for SIP there.", "Start the agent, or correct its uri. It must listen on UDP."],
} as const;

function fail(kind: keyof typeof FAILURES): never {
  const [message, hint] = FAILURES[kind];
  throw new RigError({ code: "unreachable", message, hint });
}

/** Sends OPTIONS, which rings nobody (RFC 3261 §11), and gives the final status. Any status shows that SIP is spoken. */
export async function pingSip(network: Network, settings: SipSettings, clock: Clock, timeoutMs: number) {
  const { uri, localAddress } = settings;
  const { host, port } = parseUri(uri) ?? fail("host");
  const timers = new Timers(clock);
  const timedOut = new Promise<never>((_, reject) => timers.after(timeoutMs, () => reject(silent(timeoutMs))));
  timedOut.catch(() => {});
  let agent: UserAgent | undefined;
  try {
    const family = localAddress === undefined ? undefined : isIP(localAddress) === 6 ? 6 : 4;
    const peer = {
      host: await Promise.race([network.resolve(host, family).catch(() => fail("host")), timedOut]),
      port,
    };
    const from = localAddress ?? (await network.addressFacing(peer).catch(() => fail("host")));
    const socket = await network.bind(from).catch(() => fail("bind"));
    agent = new UserAgent(udpTransport(socket), clock, (invite) => invite.respond(486));
    return (await Promise.race([ask(agent, socket, uri, peer, timers), timedOut])) ?? fail("closed");
  } finally {
    timers.stop();
    await agent?.close();
  }
}

/** Resolves with nothing if the network refuses the request. */
function ask(agent: UserAgent, socket: DatagramSocket, uri: string, peer: Endpoint, timers: Timers) {
  const headers: Header[] = [
    agent.newVia(socket.local),
    MAX_FORWARDS,
    ["From", `<sip:sidetone@${hostPort(socket.local)}>;tag=${newToken()}`],
    ["To", `<${uri}>`],
    ["Call-ID", newToken()],
    ["CSeq", "1 OPTIONS"],
  ];
  return new Promise<number | undefined>((resolve) => {
    // Watching shuts out a response from another port, so it ends before the request is resent.
    const stopWatching = socket.watch(peer, () => resolve(undefined));
    timers.after(T1_MS - 1, stopWatching);
    agent.request({ method: "OPTIONS", uri, headers, body: "" }, peer, ({ status }) => {
      if (status >= 200) resolve(status);
    });
  });
}

function silent(timeoutMs: number): RigError {
  return new RigError({
    code: "unreachable",
    message: `Nothing answered a SIP OPTIONS request in ${duration(timeoutMs)}.`,
    hint: "Check the uri, and that no firewall drops UDP either way. An agent that ignores OPTIONS may still take calls.",
  });
}
