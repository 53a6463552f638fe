// Shared by the benchmarks that phone the reference agent.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../dist/app/free-port.js";
import { run } from "../dist/app/index.js";
import { spawnReferenceAgent } from "../dist/app/reference-agent/spawn.js";

/** Where the calls are stored, so that a miss can be listened to. */
export const data = mkdtempSync(join(tmpdir(), "sidetone-bench-"));

/** Gives the run's calls, each with the agent's own `log` of it. `onReady` runs once the agent has loaded. */
export async function phoneReferenceAgent({ defects = [], onReady, allChannels, ...traits }, options) {
  const worldListen = `127.0.0.1:${await freePort()}`;
  const worldUrl = `http://${worldListen}`;
  const agent = await spawnReferenceAgent({ host: "127.0.0.1", httpPort: 0, sipPort: 0, worldUrl, defects, ...traits });
  try {
    const file = join(data, `agent-${agent.httpPort}.yaml`);
    writeFileSync(file, agent.agentFile(worldListen, allChannels));
    onReady?.();
    const { calls } = await run({ pack: "order-status", agent: file, data, ...options });
    const idOf = ({ id, attempts }) => (attempts > 1 ? `${id}-${attempts}` : id);
    return calls.map((call) => ({ ...call, log: agent.log.filter(({ callId }) => callId === idOf(call)) }));
  } finally {
    await agent.stop();
  }
}

export function explain({ id, scenario, channel, verdict, cause, reason, log }) {
  console.log(
    `\n${verdict} (${cause}): ${scenario} on ${channel}. ${reason}\n  sidetone runs show ${id} --data ${data}`,
  );
  for (const { atMs, type, text, tool, args, why } of log) {
    console.log(`  agent's log ${atMs} ms: ${type} ${text ?? why ?? (tool ? `${tool} ${JSON.stringify(args)}` : "")}`);
  }
}
