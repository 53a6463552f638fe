import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Finding } from "./finding.ts";

const TIMEOUT_MS = 10_000;
const USE = "Only `sidetone import` needs it, for recordings that are not WAV.";

export async function checkFfmpeg(env: NodeJS.ProcessEnv): Promise<Finding> {
  const subject = "ffmpeg";
  try {
    const { stdout } = await promisify(execFile)("ffmpeg", ["-version"], {
      env,
      timeout: TIMEOUT_MS,
      killSignal: "SIGKILL",
    });
    return { state: "ok", subject, detail: `Version ${/version (\S+)/.exec(stdout)?.[1] ?? "unknown"}. ${USE}` };
  } catch (error) {
    const fault = (error as NodeJS.ErrnoException).code === "ENOENT" ? "It is not on the PATH." : "It does not run.";
    const cure = "If you want it, install it, as with `apt install ffmpeg` or `brew install ffmpeg`.";
    return { state: "warning", subject, detail: `${fault} ${USE}`, cure };
  }
}
