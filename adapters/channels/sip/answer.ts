import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Authentication } from "../../wire/sip/digest.ts";
import { type Endpoint, hostPort, type SipNetwork, sameEndpoint } from "../../wire/sip/network.ts";
import { withinPorts } from "../../wire/sip/port-range.ts";
import { AcceptedConnections } from "../../wire/sip/stream-transports.ts";
import { systemNetwork } from "../../wire/sip/system-network.ts";
import { udpTransport } from "../../wire/sip/transport.ts";
import { type InviteListener, UserAgent } from "../../wire/sip/user-agent.ts";
import type { SdpRewrite } from "./call.ts";
import { Deadline } from "./deadline.ts";
import { destinationOf, isConfigured } from "./destination.ts";
import { type CallSettings, type Door, type IncomingSipCall, type Listening, ring } from "./incoming-call.ts";
import { accountOf } from "./link.ts";
import { openRegisteredLink } from "./registered-link.ts";
import type { ListenSettings } from "./settings.ts";

export type { IncomingSipCall };

/** Calls that are ringing or up. Further ones get 503. */
const MAX_CALLS = 2000;

export interface SipListenOptions extends Endpoint, ListenSettings {
  clock: Clock;
  network?: SipNetwork;
  /** Without them, any codec is taken, and SRTP if it is offered. */
  settings?: CallSettings;
  rewrite?: SdpRewrite;
  /** Interrupts the first REGISTER. */
  signal?: AbortSignal;
}

export interface SipListener {
  port: number;
  /** Turns down the calls that are ringing, hangs up the others, and unregisters. */
  close(): Promise<void>;
}

type OpenDoor = Door & { close(): Promise<void> };

/**
 * Answers SIP calls at `host` and `port`. With `register` it resolves once it is registered, and also answers the
 * calls that come back along the path that it registered by.
 */
export async function listenForSip(
  options: SipListenOptions,
  onCall: (call: IncomingSipCall) => void,
): Promise<SipListener> {
  const network = withinPorts(options.network ?? systemNetwork, options.ports);
  const listening: Listening = { ...options, network, enders: new Map() };
  const doors: OpenDoor[] = [];
  let closing = false;
  const onInviteAt =
    (index: number): InviteListener =>
    (invite, packet) => {
      const door = doors[index];
      if (!door || closing || listening.enders.size >= MAX_CALLS) invite.respond(503);
      else ring(invite, packet, door, listening, onCall);
    };
  const close = async () => {
    closing = true;
    await Promise.all([...listening.enders.values()].map((end) => end()));
    await Promise.all(doors.map((door) => door.close()));
  };

  const door = await openPort(network, options, onInviteAt(0)).catch((error: unknown) => {
    const message = `Could not listen for SIP on ${hostPort(options)}: ${messageOf(error)}.`;
    const port = "Choose a free port, on an address of this machine.";
    const hint = options.transport === "tls" ? `${port} TLS needs a certificate and its key, as PEM files.` : port;
    throw new RigError({ code: "bad-input", message, hint });
  });
  doors.push(door);
  try {
    if (options.register !== undefined) doors.push(await register(network, options.register, options, onInviteAt(1)));
  } catch (error) {
    await close();
    throw error;
  }
  return { port: door.local.port, close };
}

async function openPort(network: SipNetwork, options: SipListenOptions, onInvite: InviteListener): Promise<OpenDoor> {
  const { host, port, clock, transport = "udp", tls } = options;
  if (transport === "udp") {
    const socket = await network.bind(host, port);
    const agent = new UserAgent(udpTransport(socket, network.resolve), clock, onInvite);
    return { agent, local: socket.local, host: socket.local.host, close: () => agent.close() };
  }
  if (transport === "tls" && !(tls?.cert && tls.key)) throw new Error("tls.cert and tls.key are not set");
  const connections = new AcceptedConnections(transport === "tls" ? "TLS" : "TCP", clock, (remote) => {
    for (const one of agent.passages.values()) if (sameEndpoint(remote, one.connection)) one.onConnectionClosed?.();
  });
  const agent: UserAgent = new UserAgent(connections, clock, onInvite);
  const secure = transport === "tls" ? tls : undefined;
  const server = await network.serve?.({ host, port }, (stream) => connections.accept(stream), secure);
  if (!server) throw new Error("the network has only UDP");
  const close = () => agent.close().then(server.close);
  return { agent, local: server.local, host: server.local.host, hasConnections: true, close };
}

async function register(network: SipNetwork, address: string, settings: SipListenOptions, onInvite: InviteListener) {
  const destination = destinationOf(address, settings);
  if (!destination) throw new RigError({ code: "bad-input", message: "The account to register is not a SIP URI." });
  const deadline = new Deadline(settings.clock, CONNECT_TIMEOUT_MS, settings.signal);
  const link = await openRegisteredLink(destination, { network, settings, deadline, address, onInvite });
  const reaches = (host: string) =>
    destination.transport !== "UDP" || host === link.peer.host || isConfigured(host, settings);
  const authenticate = ({ host }: Endpoint) => new Authentication(accountOf(settings), () => reaches(host));
  return { ...link, authenticate } satisfies OpenDoor;
}
