import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { deflate } from "node:zlib";

/** Packing every call only to throw it away is slow. */
const MAX_MISFITS = 3;

/** Deflated and in base 64, by id: as many as fit, in the order given. One that is gone is left out. */
export async function packPcaps(pcaps: { id: string; file: string }[], budgetBytes: number) {
  const packed = new Map<string, string>();
  let [roomBytes, misfits] = [budgetBytes, 0];
  for (const { id, file } of pcaps) {
    const bytes = await readFile(file).catch(() => undefined);
    if (!bytes) continue;
    const text = (await promisify(deflate)(bytes)).toString("base64");
    if (text.length <= roomBytes) {
      roomBytes -= text.length;
      packed.set(id, text);
    } else if (++misfits >= MAX_MISFITS) break;
  }
  return packed;
}
