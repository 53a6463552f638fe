// The entry of a process that does one chore of the desk's, giving way to any call that is being held.
import { constants, getPriority, setPriority } from "node:os";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { fieldsOf, type RigErrorFields } from "../../rig/model/errors.ts";
import { type ChoreRequest, doChore } from "../service/digests/chores.ts";
import { serveParent } from "./own-process.ts";

export type ChoreReply = { result: unknown } | { error: RigErrorFields };

setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
serveParent((error): ChoreReply => ({ error: fieldsOf(error) }));
process.once("message", async ({ dataDir, ...request }: ChoreRequest & { dataDir: string }) => {
  const store = openStore(dataDir);
  const result = await doChore({ store, dataDir }, request).finally(() => store.close());
  process.send?.({ result } satisfies ChoreReply);
});
