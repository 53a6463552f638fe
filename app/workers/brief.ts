// What a worker is sent of a run, since it shares no disk with the coordinator.
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import { distinct } from "../../rig/model/collections.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { Pack } from "../../rig/model/pack.ts";
import { filesOfChannel, filesOfPack } from "../named-files.ts";
import { isPathHere } from "./spreading.ts";

const MAX_FILES_MIB = 200;

export async function filesToSend(pack: Pack, channels: ChannelSpec[]): Promise<Map<string, Uint8Array>> {
  const paths = distinct([...filesOfPack(pack), ...channels.flatMap(filesOfChannel).filter(isPathHere)]);
  const files = new Map<string, Uint8Array>();
  let bytes = 0;
  for (const path of paths) {
    try {
      bytes += (await stat(path)).size;
      if (bytes > MAX_FILES_MIB * 2 ** 20) throw new Error(`the run's files come to over ${MAX_FILES_MIB} MiB`);
      files.set(path, await readFile(path));
    } catch (error) {
      const why = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      const hint = "Check the file, or use shorter clips.";
      throw new RigError({ code: "bad-input", message: `${path} cannot be sent to the workers (${why}).`, hint });
    }
  }
  return files;
}

/** Changes the paths in plain JSON: to the worker's copies, and back. */
export interface Paths {
  here<Value>(value: Value): Value;
  there<Value>(value: Value): Value;
}

export async function keepFiles(files: Map<string, Uint8Array>, folder: string): Promise<Paths> {
  const copies: [string, string][] = [];
  for (const [path, bytes] of files) {
    // A clip is known by its file's name.
    const [own, name] = [join(folder, String(copies.length)), /[^/\\]*$/.exec(path)?.[0] ?? ""];
    await mkdir(own);
    await writeFile(join(own, name), bytes);
    copies.push([path, join(own, name)]);
  }
  return { here: replacing(new Map(copies)), there: replacing(new Map(copies.map(([from, to]) => [to, from]))) };
}

function replacing(texts: Map<unknown, string>) {
  return <Value>(value: Value): Value =>
    texts.size === 0 ? value : JSON.parse(JSON.stringify(value), (_key, each) => texts.get(each) ?? each);
}
