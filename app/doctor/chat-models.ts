import { MODEL_JOBS } from "../../rig/inputs/agent/models.ts";
import { concealer, resolveSection } from "../../rig/inputs/environment.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import type { ChatModel } from "../../rig/ports/chat-model.ts";
import { openModels, tryModel } from "../models.ts";
import { type Finding, problemFrom } from "./finding.ts";

const CURE = "Check models in the agent file.";

/** One finding for each job that has a model. Each costs a request of a few dozen tokens. */
export async function checkChatModels(
  agent: AgentSpec,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Finding[]> {
  try {
    const models = openModels({ settings: resolveSection(agent, "models", env), conceal: concealer(agent, env) });
    return await Promise.all(
      MODEL_JOBS.flatMap((job) => (models[job] ? [check(`The ${job}'s model`, models[job], signal)] : [])),
    );
  } catch (error) {
    return [problemFrom("Chat models", error, CURE)];
  }
}

async function check(subject: string, model: ChatModel, signal: AbortSignal): Promise<Finding> {
  try {
    const fault = await tryModel(model, signal);
    if (fault === undefined) return { state: "ok", subject, detail: `${model.name} answered.` };
    return { state: "warning", subject, detail: fault, cure: "Choose a model that can answer in JSON." };
  } catch (error) {
    return problemFrom(subject, error, CURE);
  }
}
