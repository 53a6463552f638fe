// What can go wrong before a SIP response comes: DNS, sockets, TCP and TLS.
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { duration } from "../../../rig/model/wording.ts";
import { TlsError } from "../../wire/sip/network.ts";
import type { Destination } from "./destination.ts";

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:GET|VERIFY)|CERT_UNTRUSTED|CERT_SIGNATURE|INVALID_CA/;
const WANTS_CERTIFICATE = /ALERT_(?:CERTIFICATE|BAD_CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE)/;
const GIVE_CERTIFICATE = "If it asks callers for a certificate, set tls.cert and tls.key to one that it trusts.";

/** One server could not be used. Another of the same domain may do. */
export class ServerDown extends RigError {}

function down(message: string, hint: string): RigError {
  return new ServerDown({ code: "unreachable", message, hint });
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? messageOf(error);
}

function start({ key, transport }: Destination): string {
  return `Start the ${key === "uri" ? "agent" : "server"}, or correct the channel's ${key}. It must listen on ${transport}.`;
}

export function unknownHost({ where, key }: Destination, error: unknown): RigError {
  const message = `The DNS look-up failed: the host of ${where} is unknown (${codeOf(error)}).`;
  return down(message, `Check the host in the channel's ${key}.`);
}

export function noRoute({ where, key }: Destination, error: unknown): RigError {
  return down(`This machine has no route to ${where} (${codeOf(error)}).`, `Check the host in the channel's ${key}.`);
}

export function cannotBind(error: unknown): RigError {
  const code = codeOf(error);
  const message = `No port could be opened to call from (${code}).`;
  if (code !== "EADDRNOTAVAIL") {
    return new RigError({ code: "internal", message, hint: "Lower --concurrency, or widen ports if it is set." });
  }
  const hint =
    "Set localAddress to an address of this machine, or leave it out. An address beyond NAT is publicAddress.";
  return new RigError({ code: "unreachable", message, hint });
}

export function portClosed(destination: Destination, method: string): RigError {
  return down(
    `Nothing listens for SIP at ${destination.where}: the network refused the ${method}.`,
    start(destination),
  );
}

export function silent({ where, transport }: Destination, method: string, waitedMs: number): RigError {
  return down(
    `Nothing at ${where} responded to the ${method} in ${duration(waitedMs)}.`,
    `Check that it takes SIP there over ${transport}, and that no firewall drops SIP in either direction.`,
  );
}

export function slowToConnect({ where, transport, key }: Destination, waitedMs: number): RigError {
  return down(
    `No ${transport} connection to ${where} was made in ${duration(waitedMs)}.`,
    `Check that the channel's ${key} names a port that speaks ${transport}, and that no firewall drops it.`,
  );
}

export function cannotConnect(destination: Destination, error: unknown): RigError {
  if (error instanceof TlsError) return tlsFailed(destination, error);
  if ((error as NodeJS.ErrnoException).syscall === "bind") return cannotBind(error);
  return down(`The TCP connection to ${destination.where} failed (${codeOf(error)}).`, start(destination));
}

function tlsFailed({ where, key }: Destination, { code, file, message }: TlsError): RigError {
  if (file) {
    const hint =
      "Correct its path, which starts from the agent file's folder. A key needs its cert, and no passphrase.";
    return new RigError({ code: "unreachable", message: `TLS could not start: ${message}.`, hint });
  }
  const failed = (why: string, hint: string) => down(`The TLS handshake with ${where} failed${why} (${code}).`, hint);
  if (UNTRUSTED.test(code)) {
    return failed(": its certificate is not trusted", "tls.ca must be the PEM file of the authority that signed it.");
  }
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    return failed(": its certificate is for another name", "Dial the name in the certificate, or set tls.serverName.");
  }
  if (/CERT_(?:HAS_EXPIRED|NOT_YET_VALID)/.test(code)) {
    return failed(": its certificate is out of date", "Renew the certificate, or correct this machine's clock.");
  }
  if (WANTS_CERTIFICATE.test(code)) return failed("", GIVE_CERTIFICATE);
  return failed("", `Check that the channel's ${key} names the port for TLS, which is usually 5061.`);
}

export function broken({ where, transport, key }: Destination, method: string, error: unknown): RigError {
  const why = error === undefined ? "" : ` (${codeOf(error)})`;
  const message = `The ${transport} connection to ${where} closed before the ${method} was answered${why}.`;
  // With TLS 1.3, a server turns a caller's certificate down only after the handshake.
  const also = transport === "TLS" ? GIVE_CERTIFICATE : `Check that the channel's ${key} names a port for plain TCP.`;
  return down(message, `Look in the far end's log. ${also}`);
}
