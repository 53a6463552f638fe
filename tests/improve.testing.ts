import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../adapters/workshop/folders.testing.ts";
import { freePort } from "../app/free-port.ts";
import { packageRoot } from "../app/package-root.ts";
import { project } from "./sidetone.testing.ts";

const EXAMPLE = join(packageRoot, "examples/improve");

/** The shipped example on free ports. `$NOTES` is a folder where its commands can leave what they saw. */
export async function example(edits = {}) {
  const [port, worldPort] = [await freePort(), await freePort()];
  const onPorts = (text) => text.replaceAll("8710", port).replaceAll("8711", worldPort);
  const made = project();
  for (const name of readdirSync(EXAMPLE).filter((name) => !name.startsWith("."))) {
    const text = onPorts(readFileSync(join(EXAMPLE, name), "utf8"));
    made.write(name, edits[name]?.(text) ?? text);
  }
  const [notes, temporary] = [folderWith(), folderWith()];
  const begin = (propose, flags = [], env = {}) =>
    made.start(
      [
        ...["improve", "pack.yaml", "--agent", "agent.yaml", "--start", "node agent.mjs", "--propose", propose],
        ...["--repeat", "2", "--json", "report.json", ...flags],
      ],
      { NOTES: notes, TMPDIR: temporary, ...env },
    );
  const report = () => (existsSync(made.path("report.json")) ? JSON.parse(made.read("report.json")) : undefined);
  const improve = async (...given) => ({ ...(await begin(...given).done), report: report() });
  const pids = () => (existsSync(join(notes, "pids")) ? readFileSync(join(notes, "pids"), "utf8").match(/\d+/g) : []);
  return { ...made, notes, temporary, begin, improve, report, pids };
}
