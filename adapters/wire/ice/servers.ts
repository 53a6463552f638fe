export interface IceSettings {
  iceServers?: { urls: string[]; username?: string; credential?: string }[];
  relayOnly?: boolean;
}

export interface IceServer {
  kind: "STUN" | "TURN";
  /** With no brackets. */
  host: string;
  port: number;
  transport: "UDP" | "TCP" | "TLS";
}

const ICE_URL = /^(stun|turns?):(?:\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?(?:\?transport=(udp|tcp))?$/;

/** RFC 7064 and 7065. STUN is only of use over UDP, and TURN over DTLS is not supported. */
export function parseIceUrl(url: string): IceServer | undefined {
  const [, scheme, ipv6, name, digits, asked] = ICE_URL.exec(url.trim().toLowerCase()) ?? [];
  const host = ipv6 ?? name;
  const port = Number(digits ?? (scheme === "turns" ? 5349 : 3478));
  if (!host || port < 1 || port > 0xffff) return undefined;
  if (scheme === "stun") return asked === "tcp" ? undefined : { kind: "STUN", host, port, transport: "UDP" };
  if (scheme === "turns") return asked === "udp" ? undefined : { kind: "TURN", host, port, transport: "TLS" };
  return { kind: "TURN", host, port, transport: asked === "tcp" ? "TCP" : "UDP" };
}

/** "TURN at relay.example:3478 over UDP". */
export function serverName({ kind, host, port, transport }: IceServer): string {
  return `${kind} at ${host.includes(":") ? `[${host}]` : host}:${port} over ${transport}`;
}
