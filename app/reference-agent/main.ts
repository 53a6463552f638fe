// The process that `spawnReferenceAgent` forks. Its one argument is its options, as JSON.
import { fieldsOf } from "../../rig/model/errors.ts";
import type { AgentMessage } from "./messages.ts";
import { type ReferenceAgent, serveReferenceAgent } from "./serve.ts";

let agent: ReferenceAgent | undefined;

function tell(message: AgentMessage): Promise<unknown> {
  return new Promise((resolve) => (process.connected ? process.send?.(message, resolve) : resolve(undefined)));
}

async function stop(): Promise<void> {
  await agent?.close();
  process.exit(0);
}

// Ctrl-C reaches the whole process group. The parent ends its calls first, and then stops this process.
process.on("SIGINT", () => {});
process.once("SIGTERM", stop);
process.once("disconnect", stop);
// The parent may have gone while the modules were loading.
if (!process.connected) await stop();

try {
  agent = await serveReferenceAgent({
    ...JSON.parse(process.argv[2] ?? "{}"),
    log: (entry) => void tell({ type: "log", entry }),
    onProgress: (progress) => void tell({ type: "progress", progress }),
  });
  await tell({ type: "ready", httpPort: agent.httpPort, sipPort: agent.sipPort });
} catch (error) {
  await tell({ type: "failed", error: fieldsOf(error) });
  process.exit(1);
}
