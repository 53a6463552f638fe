// What assesses calls when nothing is dialled, as in `import`, `runs reassess` and `prove`.
import { concealer, resolveSection } from "../rig/inputs/environment.ts";
import { loadAgent } from "../rig/inputs/load-agent.ts";
import { Judge } from "../rig/judge/judge.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import type { CountUsage } from "../rig/model/usage.ts";
import { openModels } from "./models.ts";
import { checkModules } from "./modules/checks.ts";
import { PROTOCOLS } from "./protocols.ts";
import { fetchingNote } from "./set-up-notes.ts";
import { openSpeech } from "./speech.ts";

/** An agent file that is read for its models and speech. */
export function loadIdleAgent(file: string, env: NodeJS.ProcessEnv) {
  return loadAgent(file, { protocols: PROTOCOLS, env, idle: true });
}

export function openAssessors(
  agent: AgentSpec | undefined,
  { env, signal }: { env: NodeJS.ProcessEnv; signal: AbortSignal },
  count: CountUsage = () => {},
) {
  const services = { count, conceal: concealer(agent ?? { channels: [] }, env) };
  const { judge: judgeModel } = openModels({ ...services, settings: agent && resolveSection(agent, "models", env) });
  return {
    judgeModel,
    judge: judgeModel && new Judge(judgeModel, signal),
    runModule: checkModules({ env, signal }, services.conceal),
    /** The caller closes it. */
    openSpeech: (language: string | undefined, note: (text: string) => void) =>
      openSpeech({
        ...{ ...services, env, language, settings: agent && resolveSection(agent, "speech", env) },
        onProgress: (progress) => note(fetchingNote(progress)),
      }),
  };
}
