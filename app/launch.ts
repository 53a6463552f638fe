// What a run was started with, and how the same command differs from that now.
import { scryptSync } from "node:crypto";
import { dayIn } from "../rig/inputs/load-pack.ts";
import { distinct } from "../rig/model/collections.ts";
import type { Pack } from "../rig/model/pack.ts";
import type { Launch, Run } from "../rig/model/run.ts";
import { masked } from "../rig/secrets/records.ts";
import { secretsIn } from "../rig/secrets/secrets.ts";
import type { PreparedRun } from "./prepare-run.ts";
import type { RunOptions } from "./run-options.ts";

/** Those that choose the calls. How fast they are made, and what is written of them, may change. */
export function choiceOf(options: RunOptions, [, live, control]: PreparedRun[]): Launch["options"] {
  const { channels, scenarios, tags, styles, lines, tools, quick, full, repeat, sweep, seed, baseline } = options;
  const chosen = {
    ...{ channel: channels, scenario: scenarios, tag: tags, style: styles, line: lines, tool: tools },
    ...{ quick, full, repeat, sweep, seed, baseline, label: options.label },
    // As typed, it could be an address with a password.
    against: live && `${live.run.agent.name} (${live.run.agent.channels.map(({ name }) => name)})`,
    "no-control": live && !control,
  };
  return Object.fromEntries(
    Object.entries(chosen)
      .filter(([, value]) => value !== undefined && value !== false && String(value) !== "")
      .map(([flag, value]) => [flag, value === true ? "" : [value].flat().sort().join(", ")]),
  );
}

export function launchOf(options: RunOptions, arms: PreparedRun[], baselineRunId?: string): Launch {
  const held = arms.map((arm) => ({ runId: arm.run.id, settings: settingsOf(arm, arm.run.id) }));
  return { options: choiceOf(options, arms), arms: held, baselineRunId };
}

/** Salted and slow, because an agent file can hold a password. */
function settingsOf({ agent: { channels, numbers, world, speech, models }, run }: PreparedRun, salt: string): string {
  const used = channels.filter(({ name }) => run.agent.channels.some((each) => each.name === name));
  const settings = JSON.stringify([used.map((each) => each.settings), numbers, world, speech, models]);
  return scryptSync(settings, salt, 12, { N: 4096 }).toString("hex");
}

export function changedOptions(then: Launch["options"], now: Launch["options"]): string[] {
  const typed = (flag: string, value?: string) => `--${flag} ${value ?? ""}`.trim();
  return changedKeys(then, now).map((flag) =>
    flag in then ? `it was started with ${typed(flag, then[flag])}` : `it was started without --${flag}`,
  );
}

/** `settings` is the digest that the run was launched with. */
export function changedInputs(then: Run, settings: string | undefined, arm: PreparedRun): string[] {
  const { run: now } = arm;
  const was = (what: string, a: unknown, b: unknown) => a !== b && `${what} was ${a}, and is now ${b}`;
  const addresses = ({ agent }: Run) => agent.channels.map(({ name, address }) => `${name} at ${address}`).join(", ");
  const route = was(`the way to ${now.agent.name}`, addresses(then), addresses(now));
  return [
    was("Sidetone's version", then.rigVersion, now.rigVersion) || was("Sidetone's method", then.method, now.method),
    was(`the version of ${now.agent.name}`, then.agent.version, now.agent.version),
    route ||
      (settings !== settingsOf(arm, then.id) && `the settings in the agent file of ${now.agent.name} have changed`),
    ...changedKeys(then.agent.fingerprint ?? {}, now.agent.fingerprint ?? {}).map((file) => `${file} has changed`),
    ...changedKeys(partsOf(then.pack), partsOf(asStored(now.pack, then.pack))).map((part) => `${part} has changed`),
  ].filter((change) => change !== false);
}

function asStored(pack: Pack, then: Pack): Pack {
  const secrets = secretsIn(pack);
  // A pack that pins no date has simply moved on to another day.
  const today = pack.today === dayIn(pack.timeZone, new Date()) ? then.today : pack.today;
  return { ...(secrets.any ? masked(pack, secrets) : pack), today };
}

function partsOf({ scenarios, requirements, ...rest }: Pack): Record<string, unknown> {
  return Object.fromEntries([
    ...scenarios.map((each) => [`scenario ${each.id}`, each]),
    ...requirements.map((each) => [`requirement ${each.id}`, each]),
    ...Object.entries(rest).map(([key, value]) => [`the pack's \`${key}\``, value]),
  ]);
}

function changedKeys(then: Record<string, unknown>, now: Record<string, unknown>): string[] {
  const keys = distinct([...Object.keys(then), ...Object.keys(now)]);
  return keys.filter((key) => JSON.stringify(then[key]) !== JSON.stringify(now[key]));
}
