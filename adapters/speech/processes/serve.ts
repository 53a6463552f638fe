import { messageOf } from "../../../rig/model/errors.ts";

export type Reply<Result> = { result: Result } | { error: string };

/** These reach a whole process group, and the parent still has calls to finish. */
export const GROUP_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM"];

/** The child's side of a `ProcessPool`: answers each request, for as long as the parent lives. */
export function serve<Request, Result>(answer: (request: Request) => Promise<Result>): void {
  for (const signal of GROUP_SIGNALS) process.on(signal, () => {});
  process.on("disconnect", () => process.exit());
  process.on("message", async (request: Request) => {
    const reply: Reply<Result> = await answer(request).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error) }),
    );
    process.send?.(reply);
  });
}
