import { lstat, mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { packageRoot } from "../package-root.ts";
import { EXIT, type Host, shellWord } from "./host.ts";
import { STARTER_AGENT, STARTER_PACK } from "./init-starter.ts";

const STARTERS = { pack: STARTER_PACK, agent: STARTER_AGENT };

export async function init(folder: string, { stdout }: Host): Promise<number> {
  const files = await writeStarter(folder);
  const [pack, agent] = ["pack.yaml", "agent.yaml"].map((name) => shellWord(join(folder, name)));
  stdout.write(`${files.map((file) => `Wrote ${file}\n`).join("")}
Put your agent's addresses in ${agent}, or start the reference agent with \`sidetone demo agent\`. Then:
  sidetone run ${pack} --agent ${agent}
`);
  return EXIT.passed;
}

/** Writes pack.yaml and agent.yaml into `folder`, both or neither, and gives their paths. */
export async function writeStarter(folder: string): Promise<string[]> {
  const files = Object.entries(STARTERS).map(([kind, text]) => ({ kind, text, path: join(folder, `${kind}.yaml`) }));
  for (const { path } of files) {
    if (!(await lstat(path).catch(() => undefined))) continue;
    const hint = "Move it away, or name another folder.";
    throw new RigError({ code: "bad-input", message: `${path} already exists, so nothing was written.`, hint });
  }
  const written: string[] = [];
  try {
    await mkdir(folder, { recursive: true });
    for (const { kind, text, path } of files) {
      const schema = schemaReference(await realpath(folder), kind);
      await writeFile(path, `# yaml-language-server: $schema=${schema}\n${text}`, { flag: "wx" });
      written.push(path);
    }
    return written;
  } catch (cause) {
    await Promise.all(written.map((path) => rm(path)));
    const message = `The starter could not be written: ${messageOf(cause)}`;
    throw new RigError({ code: "bad-input", message, hint: "Name a folder that you can write to." }, { cause });
  }
}

/** Relative when Sidetone is installed in the project, so that it holds for everyone who checks the project out. */
export function schemaReference(folder: string, kind: string): string {
  const schema = join(packageRoot, "schemas", `${kind}.schema.json`);
  const steps = relative(folder, schema).split(sep);
  const isInProject = !isAbsolute(steps.join(sep)) && steps.find((step) => step !== "..") === "node_modules";
  return isInProject ? `./${steps.join("/")}` : pathToFileURL(schema).href;
}
