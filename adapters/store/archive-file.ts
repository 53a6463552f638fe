// An archive is a gzipped tar of a manifest and a small store. Gzip's own checksum shows damage.
import { closeSync, createReadStream, mkdirSync, openSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { create, Parser, type ReadEntry } from "tar";
import { z } from "zod";
import { sum } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import { quote } from "../../rig/model/wording.ts";
import { DATABASE_FILE } from "./database.ts";
import { codeOf } from "./store-error.ts";

export const MANIFEST = "sidetone-runs.json";
const FORMAT = 1;
const MAX_GB = 20;
const MAX_FILES = 1_000_000;
const MAX_MANIFEST_BYTES = 10_000;
/** Tar's header and padding for one file, and for the archive. */
const FRAMING = { fileBytes: 4096, archiveBytes: 1_000_000 };
export const AUDIO_PATH = /^audio\/\w[\w-]*\/\w[\w-]*\.(?:wav|sent\.wav|pcap)$/;

const versioned = z.object({ format: z.int().positive() });
const sized = z.object({ files: z.int().nonnegative(), bytes: z.int().nonnegative() });
type Size = z.infer<typeof sized>;

export function badArchive(file: string, why: string, hint = "Export it again, or fetch another copy."): RigError {
  return new RigError({ code: "bad-input", message: `${file} ${why}. Nothing was restored.`, hint });
}

const isOversized = ({ files, bytes }: Size) => bytes > MAX_GB * 1e9 || files > MAX_FILES;
const LIMIT = `${MAX_GB} GB or a million files`;
const SMALLER = "Export fewer runs, or add --no-audio.";

/** `paths` are from `folder`, which gains the manifest. */
export function pack(folder: string, paths: string[]): Readable {
  const size = { files: paths.length, bytes: sum(paths, (path) => statSync(join(folder, path)).size) };
  if (isOversized(size)) {
    throw new RigError({ code: "bad-input", message: `An archive holds at most ${LIMIT}.`, hint: SMALLER });
  }
  writeFileSync(join(folder, MANIFEST), JSON.stringify({ format: FORMAT, ...size }));
  return Readable.from(create({ cwd: folder, gzip: true, portable: true, follow: true }, [MANIFEST, ...paths]));
}

/** Writes only a store's own files, and no more of them than the manifest declares. */
export async function unpack(file: string, folder: string): Promise<void> {
  const foreign = () =>
    badArchive(file, "is not an archive of Sidetone runs", "Give what `sidetone runs export` wrote.");
  let declared: Size | undefined;
  const seen = { files: 0, bytes: 0 };
  let descriptor: number | undefined;

  function readManifest(entry: ReadEntry): void {
    if (entry.path !== MANIFEST || entry.size > MAX_MANIFEST_BYTES) throw foreign();
    const chunks: Buffer[] = [];
    entry.on("end", () => {
      const json: unknown = JSON.parse(Buffer.concat(chunks).toString());
      const { format } = versioned.parse(json);
      if (format > FORMAT) {
        const why = `was written by a newer Sidetone (format ${format}; this one reads up to ${FORMAT})`;
        throw badArchive(file, why, "Upgrade Sidetone.");
      }
      declared = sized.parse(json);
      if (isOversized(declared)) throw badArchive(file, `holds more than ${LIMIT}`, SMALLER);
    });
    entry.on("data", (chunk) => chunks.push(chunk));
  }

  function readFile(entry: ReadEntry, most: Size): void {
    if (entry.type !== "File" || (entry.path !== DATABASE_FILE && !AUDIO_PATH.test(entry.path))) {
      throw badArchive(file, `holds ${quote(entry.path)}, which is none of a store's files`);
    }
    seen.bytes += entry.size;
    if (++seen.files > most.files || seen.bytes > most.bytes) throw badArchive(file, "holds more than it declares");
    mkdirSync(dirname(join(folder, entry.path)), { recursive: true });
    const opened = openSync(join(folder, entry.path), "w");
    descriptor = opened;
    entry.on("end", () => {
      descriptor = undefined;
      closeSync(opened);
    });
    entry.on("data", (chunk) => writeFileSync(opened, chunk));
  }

  // All of this runs inside `write`, so whatever it throws ends the loop below.
  const parser = new Parser({ strict: true });
  parser.on("entry", (entry: ReadEntry) => (declared ? readFile(entry, declared) : readManifest(entry)));
  parser.on("error", (error) => {
    throw declared ? error : foreign();
  });
  let failure: unknown;
  try {
    await pipeline(createReadStream(file), createGunzip(), async (chunks) => {
      let bytes = 0;
      for await (const chunk of chunks) {
        bytes += chunk.length;
        try {
          parser.write(chunk);
          const most = (declared?.bytes ?? 0) + (declared?.files ?? 0) * FRAMING.fileBytes + FRAMING.archiveBytes;
          if (bytes > most) throw declared ? badArchive(file, "holds more than it declares") : foreign();
        } catch (error) {
          // Leaving the loop aborts the pipeline, whose own error would hide this one.
          failure = error;
          throw error;
        }
      }
    });
  } catch (error) {
    throw explained(file, failure ?? error, foreign());
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  if (!declared) throw foreign();
  if (descriptor !== undefined || seen.files < declared.files) throw badArchive(file, "is cut short");
}

function explained(file: string, error: unknown, foreign: RigError): unknown {
  const code = codeOf(error);
  if (error instanceof RigError || /^(ENOSPC|EDQUOT|EFBIG)/.test(code)) return error;
  if (code === "ENOENT") return badArchive(file, "does not exist", "Check the path.");
  if (code === "EISDIR" || code === "EACCES")
    return badArchive(file, "is not a file that can be read", "Check the path.");
  if (String(error).includes("incorrect header check")) return foreign;
  return badArchive(file, code === "Z_BUF_ERROR" ? "is cut short" : "is damaged");
}
