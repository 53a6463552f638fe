import { useLayoutEffect, useState } from "preact/hooks";

const CHANGED = "sidetone-kept";

/** Text that outlives the page, and is the same in every component that asks for its key. */
function useKept(storage: Storage, name: string): [string, (text: string) => void] {
  const key = `sidetone.${name}`;
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const follow = () => redraw({});
    addEventListener(CHANGED, follow);
    return () => removeEventListener(CHANGED, follow);
  }, []);
  const keep = (text: string) => {
    if (text) storage.setItem(key, text);
    else storage.removeItem(key);
    dispatchEvent(new Event(CHANGED));
  };
  return [storage.getItem(key) ?? "", keep];
}

export const useReviewer = () => useKept(localStorage, "reviewer");

/** A review that is being written. It is kept until it is sent or discarded, or the tab is closed. */
export function useDraft<Draft extends { note: string }>(of: string): [Draft | undefined, (draft?: Draft) => void] {
  const [text, keep] = useKept(sessionStorage, `draft.${of}`);
  return [text ? JSON.parse(text) : undefined, (draft) => keep(draft ? JSON.stringify(draft) : "")];
}
