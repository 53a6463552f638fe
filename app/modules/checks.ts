import { basename } from "node:path";
import { z } from "zod";
import type { RunModule } from "../../rig/checks/module.ts";
import { expanded } from "../../rig/inputs/agent/settings.ts";
import { concealer } from "../../rig/inputs/environment.ts";
import { sha256Of } from "../../rig/inputs/pack/modules.ts";
import { messageOf } from "../../rig/model/errors.ts";
import type { JsonObject } from "../../rig/model/values.ts";
import { quote } from "../../rig/model/wording.ts";
import type { CheckAnswer } from "../../rig/ports/modules.ts";
import { askModule, type ModuleContext } from "./ask.ts";

const MAX_REASON_CHARS = 1000;
const OUTCOME = "its outcome must be passed, failed, inconclusive or not-applicable";
const REASON = "its reason must be a sentence";

/** Runs the pack's check modules. `conceal` hides the agent file's secrets, which a module can read from `env`. */
export function checkModules(context: ModuleContext, conceal: (text: string) => string): RunModule {
  return async ({ file, sha256, options = {} }, call) => {
    const concealOwn = optionsConcealer(options, context.env);
    const safe = (text: string) => conceal(concealOwn(text));
    const name = basename(file);
    try {
      if (sha256Of(file) !== sha256) throw new Error(`${name} has changed since the run began.`);
      const request = { call, options: expanded(options, {}, context.env) as JsonObject };
      const json = await askModule(file, request, context);
      const read = answerAbout(call.turns.length).safeParse(json && JSON.parse(json));
      if (read.success) return { ...read.data, reason: safe(read.data.reason).slice(0, MAX_REASON_CHARS) };
      throw new Error(`${name} returned ${json ? quote(safe(json)) : "nothing"}: ${read.error.issues[0]?.message}.`);
    } catch (error) {
      throw new Error(safe(messageOf(error)));
    }
  };
}

export function optionsConcealer(options: JsonObject, env: NodeJS.ProcessEnv): (text: string) => string {
  return concealer({ channels: [], models: options }, env);
}

function answerAbout(turns: number): z.ZodType<CheckAnswer> {
  const turn = `its turn must index one of the call's ${turns} turns`;
  const shape = {
    outcome: z.enum(["passed", "failed", "inconclusive", "not-applicable"], OUTCOME),
    reason: z.string(REASON).trim().min(1, REASON),
    turn: z
      .int(turn)
      .min(0, turn)
      .max(turns - 1, turn)
      .optional(),
  };
  return z.object(shape, "it must return { outcome, reason }");
}
