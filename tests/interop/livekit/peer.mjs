// Runs livekit-server and the agent's worker on loopback, until the test ends.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { freePort } from "../../../dist/app/free-port.js";
import { freeUdpPort, startPeer } from "../peers.testing.ts";
import { installLiveKit } from "./install.mjs";

const AGENT = fileURLToPath(new URL("agent.py", import.meta.url));
const KEY = { apiKey: "interop", apiSecret: "a-secret-for-a-server-on-loopback-only" };

/** Gives the settings of a channel to it. */
export async function startServer() {
  const [{ server }, port, udpPort] = await Promise.all([installLiveKit(), freePort(), freeUdpPort()]);
  // With no STUN server named, clients are sent to public ones. This one need not answer.
  const stun = createSocket("udp4").bind(0, "127.0.0.1");
  await once(stun, "listening");
  onTestFinished(() => void stun.close());
  const rtc = {
    ...{ udp_port: udpPort, tcp_port: 0, node_ip: "127.0.0.1", use_external_ip: false },
    ...{ enable_loopback_candidate: true, ips: { includes: ["127.0.0.1/32"] } },
    stun_servers: [`127.0.0.1:${stun.address().port}`],
  };
  const config = { port, bind_addresses: ["127.0.0.1"], rtc, keys: { [KEY.apiKey]: KEY.apiSecret } };
  const peer = await startPeer(server, ["--config-body", JSON.stringify(config)], { port, transport: "tcp" });
  return { peer, settings: { url: `ws://127.0.0.1:${port}`, ...KEY } };
}

/** Resolves once the server has registered the worker. Its tools post to `worldListen`. */
export async function startWorker({ peer, settings }, agentName, worldListen) {
  const { python, bytecode, models } = await installLiveKit();
  const port = await freePort();
  const env = {
    ...{ LIVEKIT_URL: settings.url, LIVEKIT_API_KEY: KEY.apiKey, LIVEKIT_API_SECRET: KEY.apiSecret },
    ...{ BOT_NAME: agentName, BOT_PORT: String(port), BOT_WORLD: `http://${worldListen}` },
    ...{ BOT_RECOGNISER: models.recogniser, BOT_VOICE: models.voice, PYTHONPYCACHEPREFIX: bytecode },
  };
  const worker = await startPeer(python, [AGENT, "start"], { env, port, transport: "tcp", forks: true });
  await vi.waitFor(() => expect(peer.output, worker.output).toContain("worker registered"), { timeout: 60_000 });
  return worker;
}
