import { lookup } from "node:dns/promises";
import { isIP, isIPv4 } from "node:net";
import {
  Candidate,
  candidateFoundation,
  candidatePriority,
  type IceConnection,
  type Message,
  type Protocol,
  serverReflexiveCandidate,
} from "werift";
import { RigError } from "../../../rig/model/errors.ts";
import { duration, quote } from "../../../rig/model/wording.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { unlessAborted } from "./abort.ts";
import { isLoopback } from "./description.ts";
import { serverName } from "./servers.ts";
import { allocateRelay, type TurnServer } from "./turn.ts";

export const SERVER_TIMEOUT_MS = 5000;
/** RFC 8445 §5.1.2.1: of two relays, the one that is reached over UDP is preferred. */
const RELAY_PREFERENCE = { UDP: 3, TCP: 2, TLS: 1 };
const CHECK_SERVER = "Check its address under iceServers, that it is running, and that no firewall is in the way.";

/** werift asks one server of each kind and hides why it failed, and has no public way to be given a candidate. */
interface IceInternals {
  protocols: Protocol[];
  ensureProtocol(protocol: Protocol): void;
  pairLocalProtocol(protocol: Protocol): void;
}

/** Adds what one STUN or TURN server gives to `ice.localCandidates`, and says what that was. Throws a `RigError`. */
export async function gatherFrom(server: TurnServer, ice: IceConnection, clock: Clock, closed: AbortSignal) {
  const late = new AbortController();
  const cancel = after(clock, SERVER_TIMEOUT_MS, () => late.abort());
  const signal = AbortSignal.any([closed, late.signal]);
  try {
    const ip = await unlessAborted(addressOf(server.host), signal);
    if (server.kind === "STUN") return await unlessAborted(addReflexive(ice, ip, server.port), signal);
    return await addRelay(ice, server, ip, clock, signal);
  } catch (error) {
    const [cause, hint] = explain(error);
    throw new RigError({ code: "unreachable", message: `${serverName(server)} failed: ${cause}.`, hint });
  } finally {
    cancel();
  }
}

async function addressOf(host: string): Promise<string> {
  if (isIP(host)) return host;
  const found = await lookup(host, { all: true });
  return (found.find(({ family }) => family === 4) ?? found[0])?.address ?? host;
}

async function addReflexive(ice: IceConnection, ip: string, port: number): Promise<string> {
  const bases = (ice as unknown as IceInternals).protocols.filter(
    ({ localCandidate: base }) =>
      base?.type === "host" && isIPv4(base.host) === isIPv4(ip) && (isLoopback(ip) || !isLoopback(base.host)),
  );
  const ask = async (base: Protocol) => {
    const seen = await serverReflexiveCandidate(base, [ip, port]);
    if (!seen) throw new Error("No answer.");
    const isKnown = ice.localCandidates.some(({ host, port }) => host === seen.host && port === seen.port);
    if (!isKnown) ice.localCandidates.push(seen);
    return `this machine is seen as ${seen.host}`;
  };
  return Promise.any(bases.map(ask));
}

async function addRelay(ice: IceConnection, server: TurnServer, ip: string, clock: Clock, signal: AbortSignal) {
  const relay = await allocateRelay(server, ip, clock, signal);
  const [host, port] = relay.turn.relayedAddress ?? [];
  if (signal.aborted || !host) {
    await relay.close();
    throw new Error("No relay.");
  }
  const foundation = candidateFoundation("relay", server.transport, host);
  const priority = candidatePriority("relay", { localPreference: RELAY_PREFERENCE[server.transport] });
  const [seenHost, seenPort] = relay.turn.mappedAddress ?? ["0.0.0.0", 9];
  relay.localCandidate = new Candidate(foundation, 1, "udp", priority, host, port, "relay", seenHost, seenPort);
  const internals = ice as unknown as IceInternals;
  internals.ensureProtocol(relay);
  internals.protocols.push(relay);
  internals.pairLocalProtocol(relay);
  ice.localCandidates.push(relay.localCandidate);
  return `a relay at ${host} port ${port}`;
}

function explain(error: unknown): [cause: string, hint: string] {
  const { code, response } = error as { code?: unknown; response?: Message };
  const [status, reason = ""] = response?.getAttributeValue("ERROR-CODE") ?? [];
  if (status === 401) {
    return ["it refused the credentials (401)", "Check its username and credential, and that they have not expired."];
  }
  if (status) return [`it gave no relay (${status} ${quote(reason.replaceAll("\0", ""))})`, "Look in its log."];
  if (code === "ECONNREFUSED") return ["nothing listens there", CHECK_SERVER];
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return ["its name is unknown", CHECK_SERVER];
  if (typeof code !== "string" || code === "ABORT_ERR") {
    return [`it did not answer in ${duration(SERVER_TIMEOUT_MS)}`, CHECK_SERVER];
  }
  if (!/SSL|TLS|CERT|^UNABLE_TO_/.test(code)) return [`it could not be reached (${code})`, CHECK_SERVER];
  return [
    `the TLS handshake gave ${code}`,
    "Check that the port speaks TLS. For a private authority, set NODE_EXTRA_CA_CERTS to its certificate.",
  ];
}
