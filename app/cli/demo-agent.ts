import { once } from "node:events";
import { createProgress } from "../../reports/terminal/index.ts";
import { RigError } from "../../rig/model/errors.ts";
import { parseBusiness } from "../../simulators/agent/businesses.ts";
import { spawnReferenceAgent } from "../reference-agent/spawn.ts";
import { agentSetUpNote } from "../set-up-notes.ts";
import { appearance, EXIT, type Host } from "./host.ts";

interface Flags {
  business: string;
  defect?: string[];
  host: string;
  port: number;
  sipPort: number;
  world: string;
  textOnly?: boolean;
  allChannels?: boolean;
  dialAnywhere?: boolean;
}

export async function demoAgent(flags: Flags, { stdout, stderr, env, signal }: Host): Promise<number> {
  if (!/^https?:\/\//.test(flags.world) || !URL.canParse(flags.world)) {
    throw new RigError({
      code: "bad-input",
      message: "--world is not a URL.",
      hint: "Write it as http://127.0.0.1:8701.",
    });
  }
  const business = parseBusiness(flags.business);
  const setUp = createProgress(stderr, { ...appearance(stderr, env), total: 0 });
  const agent = await spawnReferenceAgent({
    host: flags.host,
    httpPort: flags.port,
    sipPort: flags.sipPort,
    worldUrl: flags.world,
    business,
    defects: flags.defect ?? [],
    textOnly: flags.textOnly,
    dialAnywhere: flags.dialAnywhere,
    signal,
    onProgress: (progress) => setUp.note(agentSetUpNote(progress)),
  }).finally(() => setUp.stop());
  stderr.write("The reference agent is ready, and runs until Ctrl-C. This agent file reaches it:\n\n");
  stdout.write(agent.agentFile(new URL(flags.world).host, flags.allChannels, flags.textOnly));
  if (!signal.aborted) await once(signal, "abort");
  await agent.stop();
  return EXIT.passed;
}
