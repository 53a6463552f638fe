import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { outlineOf, withFiles } from "../../rig/inputs/agent/settings.ts";
import { expand } from "../../rig/inputs/agent/variables.ts";
import { loadAgent } from "../../rig/inputs/load-agent.ts";
import { moduleFiles } from "../../rig/inputs/pack/modules.ts";
import type { AgentSpec, ChannelSpec } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import type { Pack } from "../../rig/model/pack.ts";
import { stepsIn } from "../../rig/model/steps.ts";
import { openPack } from "../packs.ts";
import { PROTOCOLS, protocolNamed } from "../protocols.ts";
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
    loadAgent(options.agent, { protocols: PROTOCOLS, env, channels: options.channels }).catch(unlessBadInput),
  ]);
  const paths = [
    ...(loaded ? [loaded.file, ...moduleFiles(loaded.pack), ...filesOfPack(loaded.pack)] : [options.pack]),
    ...(agent ? [agent.file ?? [], agent.fingerprint ?? [], ...agent.channels.map(filesOfChannel)] : [options.agent]),
  ];
  const absolute = paths.flat().map((path) => resolve(expand(path, env)));
  return { paths: [...new Set(absolute)].filter(existsSync), agent, whole: Boolean(loaded && agent) };
}

function unlessBadInput(error: unknown): undefined {
  if (!(error instanceof RigError)) throw error;
}

function filesOfPack({ scenarios, lines }: Pack): string[] {
  const steps = scenarios.flatMap(({ caller }) => stepsIn(caller));
  const allLines = [...Object.values(lines), ...[...scenarios, ...steps].map(({ line }) => line)];
  return [
    ...steps.flatMap((step) => (step.kind === "play" ? step.file : [])),
    ...allLines.flatMap((line) => line?.noise?.file ?? []),
  ];
}

function filesOfChannel({ settings, protocol }: ChannelSpec): string[] {
  const files: string[] = [];
  withFiles(settings, outlineOf(protocolNamed(protocol)), (file) => {
    files.push(file);
    return file;
  });
  return files;
}
