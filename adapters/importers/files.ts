// Finds what there is to import, and reads none of it.
import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import { groupBy } from "../../rig/model/collections.ts";
import type { Holder, Offer } from "../../rig/model/imported.ts";
import { quote } from "../../rig/model/wording.ts";
import { captureOffers } from "./capture.ts";
import { recordingOffer } from "./recording.ts";
import { bytesOf, type Kind, type Reading, type SourceFile, unfit } from "./source-file.ts";
import { speakerNamed } from "./speakers.ts";
import { transcriptOffers } from "./transcript.ts";

const MAX_FILES = 200_000;
const ENDINGS: Record<Kind, RegExp> = {
  recording: /^\.(?:wav|mp3|m4a|mp4|aac|flac|ogg|oga|opus|webm|mka|amr|gsm|aiff?|au|wma)$/i,
  capture: /^\.(?:pcap|pcapng|cap)$/i,
  transcript: /^\.(?:jsonl|ndjson|csv|tsv)$/i,
};

/** `passedOver` counts a folder's files of other kinds. Nothing under `dataDir` is taken. */
export async function holdersIn(
  paths: string[],
  dataDir: string,
  reading: Reading,
): Promise<{ holders: Holder[]; passedOver: number }> {
  const files = new Map<string, SourceFile>();
  const holders: Holder[] = [];
  let passedOver = 0;
  const walk = async (folder: string, lead: string) => {
    if (folder === resolve(dataDir)) return;
    const entries = await readdir(folder, { withFileTypes: true }).catch(({ code }) => {
      const fault = unfit(`The folder cannot be read (${code}).`, "Check its permissions.");
      holders.push({ name: lead || basename(folder), offers: () => Promise.reject(fault) });
      return [];
    });
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      const [path, name] = [join(folder, entry.name), lead + entry.name];
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory()) await walk(path, `${name}/`);
      else if (kindOf(name)) files.set(path, { path, name });
      else passedOver++;
      if (files.size + passedOver > MAX_FILES) {
        throw unfit(`There are over ${MAX_FILES.toLocaleString("en")} files.`, "Give a folder that holds fewer.");
      }
    }
  };
  for (const given of paths) {
    const path = resolve(given);
    const stats = await stat(path).catch(() => {
      throw unfit(`There is no file or folder at ${quote(given, 400)}.`, "Check the path.");
    });
    if (stats.isDirectory()) await walk(path, "");
    else files.set(path, { path, name: basename(path) });
  }
  for (const alike of groupBy([...files.values()], (file) => sideOf(file)?.call ?? file.path).values()) {
    const [caller, agent] = ["caller", "agent"].map((side) => alike.find((file) => sideOf(file)?.side === side));
    if (caller && agent && alike.length === 2) {
      const name = `${caller.name} + ${basename(agent.name)}`;
      holders.push({ name, offers: async () => [recordingOffer(name, [caller, agent], reading)] });
    } else holders.push(...alike.map((file) => ({ name: file.name, offers: () => offersIn(file, reading) })));
  }
  return { holders, passedOver };
}

function kindOf(name: string): Kind | undefined {
  return (Object.keys(ENDINGS) as Kind[]).find((kind) => ENDINGS[kind].test(extname(name)));
}

/** `0042-caller.wav` and `0042-agent.wav` are the sides of one call. */
function sideOf({ path }: SourceFile) {
  if (kindOf(path) !== "recording") return undefined;
  const [, stem, word = ""] = /^(.*[^a-z])([a-z]+)\.\w+$/is.exec(path) ?? [];
  const side = speakerNamed(word);
  return side && { side, call: `${stem}*` };
}

async function offersIn(file: SourceFile, reading: Reading): Promise<Offer[]> {
  // In a folder, such a file is more likely a recording's notes. One that is named is meant.
  const kind = kindOf(file.name) ?? (/\.(?:json|txt)$/i.test(file.name) ? "transcript" : "recording");
  if (kind === "recording") return [recordingOffer(file.name, [file], reading)];
  const bytes = await bytesOf(file, kind);
  return kind === "capture" ? captureOffers(file.name, bytes, reading) : transcriptOffers(file.name, bytes);
}
