import { cellId } from "../rig/compare/cells.ts";
import { loadAgent } from "../rig/inputs/load-agent.ts";
import type { Choice } from "../rig/model/choice.ts";
import { RigError } from "../rig/model/errors.ts";
import { list } from "../rig/model/wording.ts";
import { type PreparedRun, prepareRun } from "./prepare-run.ts";
import { PROTOCOLS } from "./protocols.ts";
import type { RunOptions } from "./run-options.ts";

/** The run itself and, with `against`, the same calls to the baseline and to that again as a control. */
export async function prepareArms(
  options: RunOptions,
  env: NodeJS.ProcessEnv,
  choice?: Choice,
): Promise<[PreparedRun, ...PreparedRun[]]> {
  const { against, control = true } = options;
  if (against === undefined) return [await prepareRun(options, env, choice)];
  const [own, other] = await sidesOf(options, against, env);
  const candidate = await prepareRun({ ...options, ...own }, env, choice);
  const same = { ...options, ...other, seed: candidate.run.seed };
  const prepareOther = async () => {
    const arm = await prepareRun(same, env, candidate.run.choice);
    arm.run.liveBaseline = true;
    arm.run.startedAt = candidate.run.startedAt;
    return arm;
  };
  const baseline = await prepareOther();
  const cellsOf = ({ jobs }: PreparedRun) =>
    new Set(jobs.map(({ key, channel }) => cellId({ ...key, channel: channel.rung })));
  const theirs = cellsOf(baseline);
  if (![...cellsOf(candidate)].some((cell) => theirs.has(cell))) {
    const message = `No call can be made both to the agent and to ${against}.`;
    throw new RigError({ code: "bad-input", message, hint: "They need a channel on the same rung." });
  }
  return control ? [candidate, baseline, await prepareOther()] : [candidate, baseline];
}

type Side = Partial<Pick<RunOptions, "agent" | "channels">>;

/** `against` is one of the agent's own channels if it has one of that name, and otherwise another agent. */
async function sidesOf(
  { agent, channels = [], queue }: RunOptions,
  against: string,
  env: NodeJS.ProcessEnv,
): Promise<[Side, Side]> {
  const all = (await loadAgent(agent, { protocols: PROTOCOLS, env, channels: [], idle: Boolean(queue) })).channels;
  const old = all.find(({ name }) => name === against);
  if (!old) return [{}, { agent: against }];
  const rivals = all.filter((each) => each.rung === old.rung && each !== old).map(({ name }) => name);
  const chosen = channels.length > 0 ? channels : rivals;
  if (chosen.length === 1 && chosen.every((name) => rivals.includes(name)))
    return [{ channels: chosen }, { channels: [against] }];
  throw new RigError({
    code: "bad-input",
    message: `${against} can be set against one other channel on the ${old.rung} rung.`,
    hint: rivals.length > 0 ? `Name it with --channel: ${list(rivals, "or")}.` : "Add the new route to the agent file.",
  });
}
