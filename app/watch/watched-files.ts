import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expand } from "../../rig/inputs/agent/variables.ts";
import { loadAgent } from "../../rig/inputs/load-agent.ts";
import { moduleFiles } from "../../rig/inputs/pack/modules.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import { filesOfChannel, filesOfPack } from "../named-files.ts";
import { openPack } from "../packs.ts";
import { PROTOCOLS } from "../protocols.ts";
import type { RunOptions } from "../run-options.ts";

export interface Watched {
  /** Absolute paths of files and folders. */
  paths: string[];
  /** Absent while the agent file has a mistake in it. */
  agent?: AgentSpec;
  /** Both files could be read, so no path is missing. */
  whole: boolean;
}

/** All that a run reads. A file with a mistake in it is watched without what it names. */
export async function watchedFiles(options: RunOptions, env: NodeJS.ProcessEnv): Promise<Watched> {
  const [loaded, agent] = await Promise.all([
    openPack(options.pack).catch(unlessBadInput),
    loadAgent(options.agent, {
      protocols: PROTOCOLS,
      env,
      channels: options.channels,
      idle: Boolean(options.queue),
    }).catch(unlessBadInput),
  ]);
  const paths = [
    ...(loaded
      ? [loaded.file, ...loaded.included, ...moduleFiles(loaded.pack), ...filesOfPack(loaded.pack)]
      : [options.pack]),
    ...(agent ? [agent.file ?? [], agent.fingerprint ?? [], ...agent.channels.map(filesOfChannel)] : [options.agent]),
  ];
  const absolute = paths.flat().map((path) => resolve(expand(path, env)));
  return { paths: [...new Set(absolute)].filter(existsSync), agent, whole: Boolean(loaded && agent) };
}

function unlessBadInput(error: unknown): undefined {
  if (!(error instanceof RigError)) throw error;
}
