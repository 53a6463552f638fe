// The entry of a process that loads one module of the user's and, given a call, runs it as a check.
import { basename } from "node:path";
import { loadModule, thrownBy } from "../../adapters/channels/module/load.ts";
import { fieldsOf, RigError, type RigErrorFields } from "../../rig/model/errors.ts";
import type { Check, CheckedCall } from "../../rig/ports/modules.ts";
import { serveParent } from "./own-process.ts";

export interface ModuleRequest {
  call?: CheckedCall;
  options?: Record<string, unknown>;
}
/** `answer` is JSON, since what a module returns may not survive the trip as it is. */
export type ModuleReply = { answer: string | undefined } | { error: Omit<RigErrorFields, "code"> };

const [file = ""] = process.argv.slice(2);
const failure = (error: unknown): ModuleReply => ({
  error: error instanceof RigError ? fieldsOf(error) : { message: `${basename(file)} threw ${thrownBy(error)}.` },
});

async function reply({ call, options = {} }: ModuleRequest): Promise<ModuleReply> {
  const check = await loadModule<Check>(file);
  return { answer: call && JSON.stringify(await check(call, options)) };
}

serveParent(failure);
process.once("message", async (request: ModuleRequest) => process.send?.(await reply(request).catch(failure)));
