import { messageOf, RigError } from "../../rig/model/errors.ts";

export function speechError(message: string, hint?: string): RigError {
  return new RigError({ code: "speech", message, hint });
}

export function closedError(): RigError {
  return new RigError({ code: "interrupted", message: "Speech was closed before its work was done." });
}

export function cacheError(folder: string, cause: unknown): RigError {
  return speechError(
    `Could not write to ${folder}: ${messageOf(cause)}`,
    "Free some space, or set SIDETONE_CACHE to a folder that you can write to.",
  );
}
