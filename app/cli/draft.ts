import { draftSummary } from "../../reports/terminal/draft.ts";
import { printable } from "../../reports/terminal/screen.ts";
import { parseBrief, parsePrompt } from "../../rig/draft/inputs/brief.ts";
import { parseTools } from "../../rig/draft/inputs/tools.ts";
import { concealer, resolveSection } from "../../rig/inputs/environment.ts";
import { loadAgent } from "../../rig/inputs/load-agent.ts";
import { readText } from "../../rig/inputs/read-file.ts";
import type { Amounts } from "../../rig/model/usage.ts";
import { type DraftOptions, draftPack } from "../draft/draft-pack.ts";
import { DraftFolder } from "../draft/folder.ts";
import { openDraftModel } from "../models.ts";
import { appearance, EXIT, type Host, shellWord } from "./host.ts";

interface Flags {
  out: string;
  tools?: string;
  prompt?: string;
  agent?: string;
  stress: number;
}

export async function draft(briefFile: string, flags: Flags, host: Host): Promise<number> {
  const read = <Value>(file: string, kind: string, parse: (text: string, file: string) => Value) =>
    parse(readText(file, kind), file);
  const order = {
    brief: read(briefFile, "brief", parseBrief),
    tools: flags.tools === undefined ? undefined : read(flags.tools, "tools", parseTools),
    prompt: flags.prompt === undefined ? undefined : read(flags.prompt, "prompt", parsePrompt),
    stress: flags.stress,
  };
  const model = flags.agent === undefined ? undefined : await modelOf(flags.agent, host);
  const folder = new DraftFolder(flags.out);
  const tell = (news: string) => host.stderr.write(`${printable(news)}\n`);
  const outcome = await draftPack(folder, order, { model, signal: host.signal, tell });
  const paths = { pack: folder.pack, notes: folder.notes, folder: shellWord(folder.path) };
  host.stdout.write(draftSummary(outcome, paths, appearance(host.stdout, host.env)));
  return outcome.stopped || (model && outcome.isSkeleton) ? EXIT.undecided : EXIT.passed;
}

async function modelOf(file: string, { env }: Host): Promise<DraftOptions["model"]> {
  const { PROTOCOLS } = await import("../protocols.ts");
  const agent = await loadAgent(file, { protocols: PROTOCOLS, env, idle: true });
  const settings = resolveSection(agent, "models", env);
  const usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  const count = (more: Amounts) => {
    for (const key of ["requests", "inputTokens", "outputTokens"] as const) usage[key] += more[key] ?? 0;
  };
  const chat = settings && openDraftModel(settings, { count, conceal: concealer(agent, env) });
  return chat && { chat, usage };
}
