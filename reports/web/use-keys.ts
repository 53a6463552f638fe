import { useLayoutEffect } from "preact/hooks";

/** Page-wide shortcuts, by `KeyboardEvent.key`. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = actions[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      // Space is the only key that works a checkbox. Buttons still have Enter.
      if (event.key === " " && event.target instanceof HTMLInputElement && event.target.type === "checkbox") return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
