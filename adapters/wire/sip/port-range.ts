import { randomInt } from "node:crypto";
import type { Network } from "./network.ts";

/** One call's SIP, RTP and RTCP. */
const FEWEST_PORTS = 4;

/** The even ports of "20000-20099" that have their odd neighbour, for RTCP, in the range too. */
export function evenPortsOf(range: string): { first: number; count: number } | undefined {
  const [, from, to] = /^(\d{4,5}) *[-–] *(\d{4,5})$/.exec(range.trim()) ?? [];
  const first = Number(from) + (Number(from) % 2);
  const ports = Number(to) - first + 1;
  return first >= 1024 && Number(to) <= 0xffff && ports >= FEWEST_PORTS ? { first, count: ports >> 1 } : undefined;
}

/** The same network, but the UDP ports that it chooses are in `range`. */
export function withinPorts<Whole extends Network>(network: Whole, range: string | undefined): Whole {
  const ports = range === undefined ? undefined : evenPortsOf(range);
  if (!ports) return network;
  const bind: Network["bind"] = async (host, port) => {
    if (port !== undefined) return network.bind(host, port);
    const start = randomInt(ports.count);
    for (let tries = 1; ; tries++) {
      try {
        return await network.bind(host, ports.first + 2 * ((start + tries) % ports.count));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE" || tries === ports.count) throw error;
      }
    }
  };
  return { ...network, bind };
}
