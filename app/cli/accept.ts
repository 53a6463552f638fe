import { Screen } from "../../reports/terminal/screen.ts";
import { conclusionOf } from "../../reports/views/conclusion.ts";
import { weaknessesOf, whyNoBaseline } from "../../rig/compare/baseline.ts";
import { RigError } from "../../rig/model/errors.ts";
import { simulatedRunIn, usingStore } from "../stored-runs.ts";
import { appearance, EXIT, type Host } from "./host.ts";

export async function accept(
  id: string,
  { data, note }: { data?: string; note?: string },
  host: Host,
): Promise<number> {
  const { result, earlier } = usingStore(data, (store) => {
    const result = simulatedRunIn(store, id, data);
    const { run } = result;
    const refusal = whyNoBaseline(result);
    if (refusal) throw new RigError({ code: "bad-input", ...refusal });
    const earlier = store.baselineOf(run.pack.name, run.agent.name)?.runId;
    store.accept({ runId: run.id, acceptedAt: new Date().toISOString(), note });
    return { result, earlier };
  });
  const { run } = result;
  const screen = new Screen(appearance(host.stdout, host.env));
  const instead = earlier && earlier !== run.id ? `, in place of ${earlier}` : "";
  screen.wrap([], `Run ${run.id} is now the baseline of ${run.pack.name} on ${run.agent.name}${instead}.`);
  screen.wrap(["  "], `Version ${run.agent.version}: ${conclusionOf(result).headline}.`);
  for (const weakness of weaknessesOf(result)) screen.wrap([["inconclusive", "  Note: "]], weakness);
  host.stdout.write(screen.toString());
  return EXIT.passed;
}
