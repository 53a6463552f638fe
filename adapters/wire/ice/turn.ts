import { setImmediate as nextTurn } from "node:timers/promises";
import { type Address, classes, Message, methods, parseMessage, StunOverTurnProtocol, TurnProtocol } from "werift";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import { unlessAborted } from "./abort.ts";
import type { IceServer } from "./servers.ts";
import { openTurnSocket } from "./turn-socket.ts";

export type TurnServer = IceServer & { username: string; credential: string };

const LIFETIME_S = 600;
/** RFC 8656 §9: a channel lasts ten minutes, but the permission under it only five. */
const CHANNEL_REFRESH_S = 240;
const MIN_REFRESH_MS = 5000;
/** RFC 8489 §9.2.5: these answer bad credentials and a stale nonce, and so cannot be signed. */
const UNSIGNED_ERRORS = [401, 438];

interface TurnInternals {
  refresh(lifetimeS: number): void;
  handleSTUNMessage(bytes: Buffer, from: Address): void;
}

/** Allocates a relay (RFC 8656). Closing it gives the allocation back, which a server would otherwise count against a quota. */
export async function allocateRelay(server: TurnServer, ip: string, clock: Clock, signal: AbortSignal) {
  const address: Address = [ip, server.port];
  const transport = {
    type: server.transport.toLowerCase(),
    address: { address: ip, port: server.port, family: "" },
    closed: false,
    onData: (_bytes: Buffer, _from: Address) => {},
    send: async (bytes: Buffer) => socket.send(bytes),
    close,
  };
  const socket = await openTurnSocket(server, ip, (bytes) => transport.onData(bytes, address), signal);
  const options = { channelRefreshTime: CHANNEL_REFRESH_S };
  const turn = new TurnProtocol(address, server.username, server.credential, LIFETIME_S, transport, options);
  const refresh = (lifetimeS: number) =>
    turn.requestWithRetry(new Message(methods.REFRESH, classes.REQUEST).setAttribute("LIFETIME", lifetimeS), address);
  let cancelRefresh: Cancel | undefined;
  // werift's own refresh sleeps on a timer that outlives the call.
  const keepAlive = (lifetimeS = LIFETIME_S) => {
    cancelRefresh = after(clock, Math.max(MIN_REFRESH_MS, lifetimeS * 500), () => {
      refresh(lifetimeS).catch(() => {});
      keepAlive(lifetimeS);
    });
  };
  (turn as unknown as TurnInternals).refresh = keepAlive;
  heedUnsignedErrors(turn);

  async function close(): Promise<void> {
    if (transport.closed) return;
    cancelRefresh?.();
    if (turn.relayedAddress) {
      refresh(0).catch(() => {});
      // One turn hands the request to the socket, and the next lets the socket send it.
      await nextTurn();
      await nextTurn();
    }
    transport.closed = true;
    for (const transaction of Object.values(turn.transactions)) transaction.cancel();
    socket.close();
  }

  try {
    await unlessAborted(Promise.race([turn.connectionMade(), socket.broken]), signal);
    return new StunOverTurnProtocol(turn);
  } catch (error) {
    await close();
    throw error;
  }
}

/** werift ignores them, so that a wrong password would look like a dead server. */
function heedUnsignedErrors(turn: TurnProtocol): void {
  const internals = turn as unknown as TurnInternals;
  const handle = internals.handleSTUNMessage.bind(turn);
  internals.handleSTUNMessage = (bytes, from) => {
    const message = parseMessage(bytes);
    const transaction = message && turn.transactions[message.transactionIdHex];
    if (transaction && UNSIGNED_ERRORS.includes(message.getAttributeValue("ERROR-CODE")?.[0])) {
      Object.assign(transaction, { integrityKey: undefined });
    }
    handle(bytes, from);
  };
}
