import { lstat, rename, rm, writeFile } from "node:fs/promises";
import type { Readable } from "node:stream";
import { codeOf } from "../adapters/store/store-error.ts";
import { messageOf, RigError } from "../rig/model/errors.ts";

const RESUME = "The calls are stored: a run with --resume writes its reports, and dials none again.";

export type Pieces = Iterable<string> | AsyncIterable<string>;
/** Unlike a stream, it can be written twice. */
type Text = string | (() => Pieces);

/** A kill or a full disk leaves the file as it was, and never a part of the new one. */
export async function writeWhole(file: string, content: Text | Readable, cure: string): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  const data = () => (typeof content === "function" ? content() : content);
  try {
    const existing = await lstat(file).catch(() => undefined);
    // Such as /dev/stdout, a link, or a file that is mounted by itself or in a folder that is closed to us.
    const inPlace = () => writeFile(file, data());
    if (existing && !existing.isFile()) return await inPlace();
    try {
      await writeFile(partial, data(), { mode: existing?.mode });
      await rename(partial, file);
    } catch (error) {
      if (!existing || typeof content === "object" || !/^(EACCES|EPERM|EROFS|EBUSY)$/.test(codeOf(error))) throw error;
      await inPlace();
    }
  } catch (error) {
    const isFull = /^(ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error));
    throw new RigError({
      code: "store",
      message: `${file} could not be written${isFull ? ": its disk has no room left" : ""} (${messageOf(error)}).`,
      hint: `${isFull ? "Free some space" : "Check its folder"}, or choose another path. ${cure}`,
    });
  } finally {
    await rm(partial, { force: true }).catch(() => {});
  }
}

export function writeReport(file: string, content: Text, cure = RESUME): Promise<void> {
  return writeWhole(file, content, cure);
}
