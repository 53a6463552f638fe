import { useLayoutEffect } from "preact/hooks";

const TYPED_IN =
  "textarea, select, [contenteditable], dialog[open], dialog[open] *, input:not([type=checkbox], [type=radio], [type=range], [type=button], [type=submit])";
/** The keys that a focused control has a use of its own for. */
const OWN_KEYS: [selector: string, keys: RegExp][] = [
  ["button, summary, input:not([type=range])", /^( |Enter)$/],
  ["a", /^Enter$/],
  ["input[type=radio]", /^Arrow/],
];

/** Page-wide shortcuts, by `KeyboardEvent.key`. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = actions[event.key];
      if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target instanceof Element && isFor(event.target, event.key)) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

/** For `onClick`. A control that was clicked lets go of the focus, or Space would press it again and not pause. */
export function leaveSpaceFree({ detail: clicks }: MouseEvent): void {
  const focused = document.activeElement;
  if (clicks > 0 && focused instanceof HTMLElement && focused.matches("button, summary, [type=checkbox]"))
    focused.blur();
}

function isFor(control: Element, key: string): boolean {
  return control.matches(TYPED_IN) || OWN_KEYS.some(([selector, keys]) => keys.test(key) && control.matches(selector));
}
