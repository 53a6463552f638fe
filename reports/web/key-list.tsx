import { useRef } from "preact/hooks";
import { useKeys } from "./use-keys.ts";

/** What each does, and its keys with spaces between them. */
export type KeyNames = Record<string, string>;

const DECK_KEYS: KeyNames = {
  "Play or pause": "Space",
  "Move 5 s": "← →",
  "Slower, faster": "< >",
  "Mute the caller, the agent": "1 2",
  "Hear the caller as the agent did": "h",
  "Zoom in, out, to the whole call": "+ - 0",
};

/** A button, which `?` also presses, that lists the deck's keys and those of the page. */
export function KeyList({ keys }: { keys: KeyNames }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKeys({ "?": open });
  return (
    <>
      <button type="button" aria-keyshortcuts="?" onClick={open}>
        Keys <kbd>?</kbd>
      </button>
      <dialog class="key-list card" aria-label="Keys" ref={dialog}>
        <header>
          <h2>Keys</h2>
          <button type="button" class="end" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </header>
        <dl>
          {Object.entries({ ...DECK_KEYS, ...keys }).map(([does, names]) => (
            <div key={does}>
              <dt>{does}</dt>
              <dd>
                {names.split(" ").map((name) => (
                  <kbd key={name}>{name}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
