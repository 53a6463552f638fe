import { writeFile } from "node:fs/promises";
import { scenarioFrom } from "../../rig/imports/scenario.ts";
import { RigError } from "../../rig/model/errors.ts";
import { lastAttempt } from "../../rig/model/run-verdict.ts";
import { quote } from "../../rig/model/wording.ts";
import { findIn, usingStore } from "../stored-runs.ts";
import { dataFlag, EXIT, type Host, shellWord } from "./host.ts";

export async function scenario(
  id: string,
  { data, out }: { data?: string; out?: string },
  host: Host,
): Promise<number> {
  const found = usingStore(data, (store) => store.listening.loadCall(findIn(store, id, data).callId ?? ""));
  const attempt = found && lastAttempt(found.call);
  if (!found || !attempt) {
    throw new RigError({
      code: "bad-input",
      message: `${quote(id)} is not a call that finished.`,
      hint: `See a run's calls with \`sidetone runs show RUN${dataFlag(data)}\`.`,
    });
  }
  const { yaml } = scenarioFrom(found.run.pack, attempt);
  if (out) {
    await writeFile(out, yaml, { flag: "wx" }).catch(({ code }) => {
      const message = `${out} ${code === "EEXIST" ? "is there already" : `cannot be written (${code})`}.`;
      throw new RigError({ code: "bad-input", message, hint: "Give --out the path of a new file." });
    });
  }
  host.stdout.write(out ? `Wrote ${out}. Read it, and then: sidetone run ${shellWord(out)} --agent AGENT\n` : yaml);
  return EXIT.passed;
}
