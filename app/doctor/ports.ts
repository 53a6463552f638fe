import { systemClock } from "../../adapters/clock/system-clock.ts";
import { udpNetwork } from "../../adapters/wire/sip/udp-network.ts";
import { listenAddress } from "../../rig/inputs/environment.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import { serveWorld } from "../../simulators/world/serve.ts";
import { freePort } from "../free-port.ts";
import { type Finding, problemFrom } from "./finding.ts";

export async function checkPorts(): Promise<Finding> {
  const subject = "Ports";
  try {
    await freePort();
    await (await udpNetwork.bind("127.0.0.1")).close();
    return { state: "ok", subject, detail: "TCP and UDP ports open on loopback." };
  } catch (error) {
    return problemFrom(subject, error, "Allow this user to open TCP and UDP ports, UDP 16384 to 32767 among them.");
  }
}

export async function checkWorldPort(
  { listen }: NonNullable<AgentSpec["world"]>,
  env: NodeJS.ProcessEnv,
): Promise<Finding> {
  const subject = "World";
  if (!listen) return { state: "ok", subject, detail: "It has no port to serve." };
  try {
    await (await serveWorld({ ...listenAddress(listen, env), identifiesCalls: false, clock: systemClock })).close();
    return { state: "ok", subject, detail: `The tools can be served on ${listen}.` };
  } catch (error) {
    return problemFrom(subject, error, "Change world.listen in the agent file.");
  }
}
