import { type DatagramSocket, type Endpoint, hostPort, type Network } from "../../../adapters/wire/sip/network.ts";
import type { Clock } from "../../../rig/ports/clock.ts";

const FIRST_PORT = 20_000;

/** One machine's UDP, in memory. Nothing is lost or delayed, and a closed port says nothing. */
export function memoryNetwork(clock: Clock): Network {
  const listeners = new Map<string, (bytes: Uint8Array, from: Endpoint) => void>();
  let lastPort = FIRST_PORT;
  const open = (local: Endpoint): DatagramSocket => ({
    local,
    send: (bytes, to) => void clock.at(clock.nowMs(), () => listeners.get(hostPort(to))?.(bytes, local)),
    listen: (listener) => void listeners.set(hostPort(local), listener),
    watch: () => () => {},
    close: async () => void listeners.delete(hostPort(local)),
  });
  return {
    resolve: async (host) => host,
    addressFacing: async ({ host }) => host,
    bind: async (host, port) => open({ host, port: port || (lastPort += 2) }),
  };
}
