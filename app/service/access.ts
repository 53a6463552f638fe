// Who may reach the service, as settled by its flags and environment.
import { isIPv6 } from "node:net";
import { isLoopback } from "../../adapters/wire/ice/description.ts";
import { badInput } from "../../rig/model/errors.ts";
import { quote } from "../../rig/model/wording.ts";

export const TOKEN_VARIABLE = "SIDETONE_TOKEN";
const LEAST_TOKEN_CHARS = 32;
const TOKEN_CURE = `Set ${TOKEN_VARIABLE} to at least ${LEAST_TOKEN_CHARS} random characters, such as \`openssl rand -hex 16\` prints.`;

export interface Access {
  /** The address that it listens on, as a URL writes it. */
  address: string;
  /** Other names that it is reached by, each with its port if that is not the scheme's own. */
  hosts: string[];
  /** A secret. With one, every request must show it. */
  token?: string;
}

export const LOOPBACK_ONLY: Access = { address: "127.0.0.1", hosts: [] };

export function accessOf(flags: { host: string; allowHost?: string[] }, env: NodeJS.ProcessEnv): Access {
  const { hostname: address, port } = urlOf("--host", isIPv6(flags.host) ? `[${flags.host}]` : flags.host);
  if (port) throw badInput(`--host takes no port, and ${quote(flags.host)} has one.`, "Give it with --port.");
  const hosts = (flags.allowHost ?? []).map((typed) => urlOf("--allow-host", typed).host);
  const token = env[TOKEN_VARIABLE]?.trim() || undefined;
  if (token !== undefined && token.length < LEAST_TOKEN_CHARS) throw badInput("The token is too short.", TOKEN_CURE);
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw badInput("The token holds a space, or a character that is not ASCII.", TOKEN_CURE);
  }
  const [open] = isLoopback(address) ? hosts : [address];
  if (open !== undefined && token === undefined) {
    throw badInput(`Recordings are sensitive, so the desk is not served at ${open} without a token.`, TOKEN_CURE);
  }
  return { address, hosts, token };
}

function urlOf(flag: string, typed: string): URL {
  const written = /^https?:\/\//i.test(typed) ? typed : `http://${typed}`;
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (url?.href === `${url?.origin}/` && !typed.includes("*")) return url;
  throw badInput(`${flag} takes one name or address.`, "Write it as in 0.0.0.0 or desk.example.com, with no path.");
}
