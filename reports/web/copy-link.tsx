import { useEffect, useState } from "preact/hooks";
import { useKeys } from "./use-keys.ts";

const SHOWN_MS = 2500;

/** `settle` first puts the turn that is being heard into the address. */
export function CopyLink({ settle }: { settle(): void }) {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = async () => {
    settle();
    try {
      await navigator.clipboard.writeText(location.href);
      setOutcome("Link copied");
    } catch {
      // Only a page on loopback or HTTPS has the clipboard.
      setOutcome("Copy it from the address bar");
    }
  };
  useKeys({ l: copy });
  return (
    <button type="button" title="A link that opens at this turn" aria-live="polite" onClick={copy}>
      {outcome ?? "Copy link"}
    </button>
  );
}
