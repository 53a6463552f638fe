import { once } from "node:events";
import { createProgress } from "../../reports/terminal/index.ts";
import { parseCopilotDefects } from "../../simulators/copilot/defects.ts";
import { serveReferenceCopilot } from "../reference-agent/copilot.ts";
import { fetchingNote } from "../set-up-notes.ts";
import { openSpeech } from "../speech.ts";
import { appearance, EXIT, type Host } from "./host.ts";

interface Flags {
  defect?: string[];
  host: string;
  port: number;
  textOnly?: boolean;
}

export async function demoCopilot(flags: Flags, { stdout, stderr, env, signal }: Host): Promise<number> {
  const defects = parseCopilotDefects(flags.defect ?? []);
  const setUp = createProgress(stderr, { ...appearance(stderr, env), total: 0 });
  const speech = flags.textOnly ? undefined : openSpeech({ env, onProgress: (each) => setUp.note(fetchingNote(each)) });
  // A download can take minutes, and only closing stops it.
  signal.addEventListener("abort", () => void speech?.close());
  try {
    await speech?.prepare({ speaks: false }).finally(() => setUp.stop());
    const copilot = await serveReferenceCopilot({ host: flags.host, port: flags.port }, defects, speech?.recogniser);
    stderr.write("The reference copilot is ready, and runs until Ctrl-C. This agent file reaches it:\n\n");
    stdout.write(copilot.agentFile);
    if (!signal.aborted) await once(signal, "abort");
    await copilot.close();
    return EXIT.passed;
  } finally {
    setUp.stop();
    await speech?.close();
  }
}
