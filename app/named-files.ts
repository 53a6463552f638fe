// The files that a pack or a channel names, and that a call reads.
import { outlineOf, withFiles } from "../rig/inputs/agent/settings.ts";
import type { ChannelSpec } from "../rig/model/agent.ts";
import type { Pack } from "../rig/model/pack.ts";
import { stepsIn } from "../rig/model/steps.ts";
import { protocolNamed } from "./protocols.ts";

export function filesOfPack({ scenarios, lines }: Pack): string[] {
  const steps = scenarios.flatMap(({ caller }) => stepsIn(caller));
  const allLines = [...Object.values(lines), ...[...scenarios, ...steps].map(({ line }) => line)];
  return [
    ...steps.flatMap((step) => (step.kind === "play" ? step.file : [])),
    ...scenarios.flatMap(({ caller }) => caller.conversation?.recording ?? []),
    ...allLines.flatMap((line) => line?.noise?.file ?? []),
  ];
}

export function filesOfChannel({ settings, protocol }: ChannelSpec): string[] {
  const files: string[] = [];
  withFiles(settings, outlineOf(protocolNamed(protocol)), (file) => {
    files.push(file);
    return file;
  });
  return files;
}
