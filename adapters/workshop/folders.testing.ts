import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../../rig/inputs/inputs.testing.ts";

/** A value of `{ link }` is a symbolic link. */
export function put(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (Object.hasOwn(content, "link")) fs.symlinkSync(content.link, join(folder, path));
    else fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function folderWith(files = {}) {
  return put(fs.realpathSync(scratchFolder()), files);
}

/** Every file's hash and mode, and every link's target, by path. */
export function hashesOf(folder, except = [], within = "") {
  const entries = fs.readdirSync(join(folder, within)).flatMap((name) => {
    const path = join(within, name);
    const [full, stats] = [join(folder, path), fs.lstatSync(join(folder, path))];
    if (except.includes(path)) return [];
    if (stats.isDirectory()) return Object.entries(hashesOf(folder, except, path));
    if (stats.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(full)}`]];
    return [[path, `${stats.mode & 0o100} ${createHash("sha256").update(fs.readFileSync(full)).digest("hex")}`]];
  });
  return Object.fromEntries(entries);
}

/** A zombie has ended, and only waits for a parent that reaps it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
