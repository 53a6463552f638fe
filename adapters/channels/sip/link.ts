import { isIP } from "node:net";
import querystring from "node:querystring";
import type { RigError } from "../../../rig/model/errors.ts";
import type { Account } from "../../wire/sip/digest.ts";
import { parseUri } from "../../wire/sip/fields.ts";
import { locate } from "../../wire/sip/locate.ts";
import { type Endpoint, type SipNetwork, sameEndpoint } from "../../wire/sip/network.ts";
import { Connection } from "../../wire/sip/stream-transports.ts";
import { T1_MS, Timers } from "../../wire/sip/timers.ts";
import { PING, PING_EVERY_MS, type Transport, udpTransport } from "../../wire/sip/transport.ts";
import { type InviteListener, type LocalAddress, UserAgent } from "../../wire/sip/user-agent.ts";
import type { Deadline } from "./deadline.ts";
import type { Destination } from "./destination.ts";
import * as failures from "./link-failures.ts";
import type { LinkSettings } from "./settings.ts";

/** How long a server may stay silent when DNS names another to try: time for three tries over UDP. */
const FAIL_OVER_MS = 3000;

/** A way to one server: a socket or a connection, and the user agent on it. */
export interface Link {
  agent: UserAgent;
  /** As the far end is told it. */
  local: LocalAddress;
  /** The address of this machine that it is on. */
  host: string;
  peer: Endpoint;
  destination: Destination;
  /** Until `signal` aborts, reports that the network refused `method`, or that the connection broke under it. */
  watch(method: string, fail: (error: RigError) => void, signal: AbortSignal): void;
  close(): Promise<void>;
}

export interface LinkOptions {
  network: SipNetwork;
  settings: LinkSettings;
  deadline: Deadline;
  onInvite?: InviteListener;
}

export function accountOf({ username, password, register }: LinkSettings): Account | undefined {
  const name = username ?? querystring.unescape(parseUri(register ?? "")?.user ?? "");
  return password === undefined ? undefined : { username: name, password };
}

/**
 * Tries the destination's servers in turn, until `use` gives a result or fails with other than a `ServerDown`. `use`
 * must see the link closed, and gets `patienceMs` if another server is left to try.
 */
export async function tryServers<T>(
  destination: Destination,
  options: LinkOptions,
  use: (link: Link, patienceMs: number | undefined) => Promise<T>,
): Promise<T> {
  const { network, deadline } = options;
  const late = () => failures.unknownHost(destination, "no answer");
  const servers = await deadline.step(() => locate(network, destination.hop, destination.transport), late);
  for (const [index, server] of servers.entries()) {
    const isLast = index === servers.length - 1;
    const patienceMs = isLast ? undefined : FAIL_OVER_MS;
    try {
      return await use(await openLink(destination, server, options, patienceMs), patienceMs);
    } catch (error) {
      if (isLast || deadline.leftMs === 0 || !(error instanceof failures.ServerDown)) throw error;
    }
  }
  throw failures.unknownHost(destination, "its SRV record says that it takes no such calls");
}

async function openLink(destination: Destination, server: Endpoint, options: LinkOptions, patienceMs?: number) {
  const { network, deadline, settings } = options;
  const { localAddress, publicAddress } = settings;
  const family = localAddress === undefined ? undefined : isIP(localAddress) === 6 ? 6 : 4;
  const unknown = (error: unknown) => failures.unknownHost(destination, error);
  const address = await deadline.step(
    () => network.resolve(server.host, family).catch((error) => Promise.reject(unknown(error))),
    () => unknown("no answer"),
    patienceMs,
  );
  const peer = { host: address, port: server.port };
  const noRoute = (error: unknown): never => {
    throw failures.noRoute(destination, error);
  };
  const host = localAddress ?? (await network.addressFacing(peer).catch(noRoute));
  const open = destination.transport === "UDP" ? openSocket : openConnection;
  const { transport, port, watch } = await open({ ...options, destination, peer, host, patienceMs, onLost });
  const agent = new UserAgent(transport, deadline.clock, options.onInvite);
  function onLost(): void {
    const detail = `The ${destination.transport} connection to the far end broke, and could not be made again.`;
    for (const call of [...agent.calls.values()]) call.disconnected?.(detail);
  }
  const local: LocalAddress = { host: publicAddress ?? host, port, scheme: destination.secure ? "sips" : "sip" };
  return { agent, local, host, peer, destination, watch, close: () => agent.close() };
}

type Opening = LinkOptions & Pick<Link, "destination" | "peer" | "host"> & { patienceMs?: number; onLost(): void };
type Opened = { transport: Transport; port: number; watch: Link["watch"] };

async function openSocket({ network, settings, deadline, destination, peer, host }: Opening): Promise<Opened> {
  const socket = await network.bind(host).catch((error) => Promise.reject(failures.cannotBind(error)));
  const inner = udpTransport(socket, network.resolve);
  const timers = new Timers(deadline.clock);
  if (settings.publicAddress ?? settings.register) timers.every(PING_EVERY_MS, () => socket.send(PING, peer));
  let stopWatching: (() => void) | undefined;
  const transport: Transport = {
    ...inner,
    // A dialog that names the domain means the server that its SRV records led to.
    send: (bytes, to, onSent) => inner.send(bytes, sameEndpoint(to, destination.hop) ? peer : to, onSent),
    listen: (listener) =>
      inner.listen((packet) => {
        stopWatching?.();
        listener(packet);
      }),
    close() {
      timers.stop();
      return inner.close();
    },
  };
  // Watching shuts out every other address, so it is done once, and ends with a response or before the first resend.
  const watch: Link["watch"] = (method, fail) => {
    if (stopWatching) return;
    stopWatching = socket.watch(peer, () => fail(failures.portClosed(destination, method)));
    timers.after(T1_MS - 1, stopWatching);
  };
  return { transport, port: socket.local.port, watch };
}

async function openConnection(opening: Opening): Promise<Opened> {
  const { network, settings, deadline, destination, peer, host, patienceMs, onLost } = opening;
  const protocol = destination.transport;
  // The name that the user gave, never one that DNS led to (RFC 5922 §4).
  const serverName = settings.tls?.serverName ?? destination.hop.host;
  const tls = protocol === "TLS" ? { ...settings.tls, serverName } : undefined;
  const connect = async (port: number, signal: AbortSignal) =>
    network.connect?.(peer, { host, port }, signal, tls) ?? Promise.reject(new Error("only UDP"));
  const stream = await deadline.step(
    (_, signal) => connect(0, signal).catch((error) => Promise.reject(failures.cannotConnect(destination, error))),
    (waitedMs) => failures.slowToConnect(destination, waitedMs),
    patienceMs,
  );
  const { port } = stream.local;
  const watchers = new Set<(error: unknown) => void>();
  const transport = new Connection({
    protocol,
    clock: deadline.clock,
    stream,
    reconnect: (signal) => connect(port, signal),
    onBreak(error) {
      for (const watcher of watchers) watcher(error);
    },
    onLost,
  });
  const watch: Link["watch"] = (method, fail, signal) => {
    const watcher = (error: unknown) => fail(failures.broken(destination, method, error));
    watchers.add(watcher);
    signal.addEventListener("abort", () => watchers.delete(watcher));
  };
  return { transport, port, watch };
}
