import { once } from "node:events";
import { connect, isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { RigError } from "../../../rig/model/errors.ts";
import { duration } from "../../../rig/model/wording.ts";
import { connectionFailure, hostOf } from "./failures.ts";

/** Connects to the host of an http(s) or ws(s) URL, with TLS if it asks for that, and leaves without a request. */
export async function knock(address: string, timeoutMs: number): Promise<void> {
  const url = new URL(address);
  const secure = url.protocol === "https:" || url.protocol === "wss:";
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || (secure ? 443 : 80));
  const socket = secure ? connectTls({ host, port, servername: isIP(host) ? undefined : host }) : connect(port, host);
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    await once(socket, secure ? "secureConnect" : "connect", { signal });
  } catch (error) {
    if (!signal.aborted) throw connectionFailure(address, error);
    throw new RigError({
      code: "unreachable",
      message: `${hostOf(address)} did not complete a connection in ${duration(timeoutMs)}.`,
      hint: "Check the host, port and scheme, and that no firewall drops the connection.",
    });
  } finally {
    socket.destroy();
  }
}
