import type { ClientRequest } from "node:http";
import type { Socket } from "node:net";
import { WebSocket } from "ws";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS, MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { DialContext } from "../../../rig/ports/channel.ts";
import { after } from "../../../rig/ports/clock.ts";
import { connectionFailure, hostOf, interrupted, statusFailure } from "../http/failures.ts";
import { prepareRequest } from "../http/request.ts";
import { withRetryAfter } from "../http/retry-after.ts";
import { Link } from "./link.ts";

const UPGRADE_REQUIRED = 426;

/** Gives all the steps of `dial` one deadline, through the signal in its context. */
export async function withinConnectTimeout<T>(
  url: string,
  { clock, signal }: DialContext,
  dial: (context: DialContext) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const cancel = after(clock, CONNECT_TIMEOUT_MS, () => deadline.abort());
  try {
    return await dial({ clock, signal: AbortSignal.any([signal, deadline.signal]) });
  } catch (error) {
    if (signal.aborted) throw interrupted();
    if (!(error instanceof RigError && error.code === "interrupted")) throw error;
    throw new RigError({
      code: "rejected",
      message: `${hostOf(url)} took the connection, and did not answer in ${duration(CONNECT_TIMEOUT_MS)}.`,
      hint: "Look in the agent's log for what it was waiting on.",
    });
  } finally {
    cancel();
  }
}

export function connect(
  address: string,
  headers: Record<string, string>,
  { clock, signal }: DialContext,
): Promise<Link> {
  return openWebSocket({ address, headers, signal }, (socket) => new Link(socket, clock, "agent"));
}

interface Opening {
  address: string;
  headers: Record<string, string>;
  signal: AbortSignal;
  subprotocol?: string;
  /** What a status in place of the upgrade means, where the far end has meanings of its own. */
  refused?(status: number): RigError | undefined;
}

/** Follows no redirect, and only the signal bounds its time. `take` is given the socket before any message can come. */
export function openWebSocket<T>(opening: Opening, take: (socket: WebSocket, tcp?: Socket) => T): Promise<T> {
  const { address, headers: given, signal, subprotocol } = opening;
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw interrupted();
    const { url, headers } = prepareRequest(address.replace(/#.*/s, ""), given);
    let request: ClientRequest | undefined;
    const socket = new WebSocket(url, subprotocol ?? [], {
      headers,
      maxPayload: MAX_MESSAGE_BYTES,
      // Compression runs on the thread pool, which would delay frames by an unknown time.
      perMessageDeflate: false,
      finishRequest: (upgrade) => (request = upgrade).end(),
    });
    const fail = (error: RigError) => {
      signal.removeEventListener("abort", abort);
      reject(error);
      socket.terminate();
    };
    const abort = () => fail(request?.socket?.connecting ? noConnection(url) : interrupted());
    const onError = (error: Error) =>
      fail(
        subprotocol && /subprotocol/.test(error.message) ? notSpoken(url, subprotocol) : connectionFailure(url, error),
      );
    signal.addEventListener("abort", abort);
    socket.on("error", onError);
    socket.on("unexpected-response", (_, { statusCode = 0, headers }) =>
      fail(
        withRetryAfter(opening.refused?.(statusCode) ?? refusal(url, statusCode), (name) => headers[name]?.toString()),
      ),
    );
    socket.on("open", () => {
      signal.removeEventListener("abort", abort);
      socket.off("error", onError);
      resolve(take(socket, request?.socket ?? undefined));
    });
  });
}

function refusal(url: string, status: number): RigError {
  if (status >= 300 && status !== UPGRADE_REQUIRED) return statusFailure(url, status, "the WebSocket upgrade");
  return new RigError({
    code: "unreachable",
    message: `${hostOf(url)} answered with HTTP ${status}, and opened no WebSocket.`,
    hint: "Check the path in the channel's URL, and that any proxy passes upgrades on.",
  });
}

function notSpoken(url: string, subprotocol: string): RigError {
  return new RigError({
    code: "unreachable",
    message: `${hostOf(url)} took the WebSocket, but not its subprotocol, ${subprotocol}.`,
    hint: "Check the port and path in the channel's URL, and the channel's protocol.",
  });
}

function noConnection(url: string): RigError {
  return new RigError({
    code: "unreachable",
    message: `No connection to ${hostOf(url)} could be made in time.`,
    hint: "Check the channel's address, and any firewall on the way.",
  });
}
