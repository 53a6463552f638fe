import type { RigErrorFields } from "../../rig/model/errors.ts";
import type { LogEntry } from "../../simulators/agent/log.ts";
import type { SetUpProgress } from "./voice-set-up.ts";

/** What the agent's process tells the one that forked it. */
export type AgentMessage =
  | { type: "progress"; progress: SetUpProgress }
  | { type: "ready"; httpPort: number; sipPort: number }
  | { type: "failed"; error: RigErrorFields }
  | { type: "log"; entry: LogEntry };
