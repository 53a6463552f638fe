import type { Tools } from "./dialogue/dialogue.ts";

export interface CancellableTools {
  tools: Tools;
  /** Stops waiting for the pending requests, which still take effect. Returns whether there were any. */
  cancelTools(): boolean;
}

/** Whatever awaits a cancelled request never goes on, as with a cancelled task. */
export function cancellable(tools: Tools): CancellableTools {
  const pending = new Set<unknown>();
  return {
    tools: (name, args) =>
      new Promise((resolve) => {
        pending.add(resolve);
        void tools(name, args).then((result) => pending.delete(resolve) && resolve(result));
      }),
    cancelTools() {
      const hadAny = pending.size > 0;
      pending.clear();
      return hadAny;
    },
  };
}
