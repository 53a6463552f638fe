import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Clip } from "../../rig/audio/clip.ts";
import { decodeWav } from "../../rig/audio/wav.ts";
import { MAX_REAL_CALL_MS } from "../../rig/model/imported.ts";
import { type Reading, unfit } from "./source-file.ts";

const TIMEOUT_MS = 300_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
/** No playlist is among them, so a file cannot have another file or an address read in its place. */
const FORMATS = "wav,w64,mp3,mov,aac,flac,ogg,matroska,amr,gsm,aiff,au,asf,caf";

/** Each channel of a file's first audio stream, up to a second past the longest call. `path` is absolute. */
export async function decodeByFfmpeg(path: string, sampleRate: number, { env, signal }: Reading): Promise<Clip[]> {
  const args = [
    ...["-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", FORMATS, "-i", `file:${path}`],
    ...["-map", "0:a:0", "-map_metadata", "-1", "-t", `${MAX_REAL_CALL_MS / 1000 + 1}`, "-ar", `${sampleRate}`],
    ...["-c:a", "pcm_s16le", "-f", "wav", "pipe:1"],
  ];
  const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, killSignal: "SIGKILL" } as const;
  const running = promisify(execFile)("ffmpeg", args, { ...limits, env, signal, encoding: "buffer" });
  const { stdout } = await running.catch((error: NodeJS.ErrnoException & { stderr?: Buffer }) => {
    if (error.code === "ENOENT") {
      throw unfit(
        "This is not a plain WAV file, so it needs ffmpeg, which is not on the PATH.",
        "Install it, as with `apt install ffmpeg` or `brew install ffmpeg`, or export the recording as WAV.",
      );
    }
    const said = String(error.stderr).trim().split("\n").at(-1)?.replace(`file:${path}: `, "").slice(0, 200);
    throw unfit(`ffmpeg cannot read it as audio${said ? ` (${said})` : ""}.`, "Export it again, as WAV or MP3.");
  });
  // Through a pipe, ffmpeg cannot go back to write the sizes.
  const dataAt = stdout.indexOf("data") + 8;
  stdout.writeUInt32LE(stdout.length - 8, 4);
  stdout.writeUInt32LE(stdout.length - dataAt, dataAt - 4);
  return decodeWav(stdout);
}
