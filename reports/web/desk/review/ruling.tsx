import { useRef, useState } from "preact/hooks";
import type { DisputeState } from "../../../../rig/model/review.ts";
import type { ApiReview } from "../../../api/review.ts";
import { NoteForm } from "./note-form.tsx";
import { useDraft } from "./use-kept.ts";
import { useSending } from "./use-sending.ts";

const RULINGS = {
  uphold: { name: "Uphold", state: "upheld", prompt: "Why the assessment is wrong" },
  reject: { name: "Reject", state: "rejected", prompt: "Why the assessment is right" },
};
type Kind = keyof typeof RULINGS;

interface Props {
  dispute: { id: string; state: DisputeState | null };
  onSent(ruling: ApiReview): void;
}

/** A ruling can be followed by the opposite one, and the newest counts. */
export function Ruling({ dispute: { id, state }, onSent }: Props) {
  const [draft, setDraft] = useDraft<{ kind: Kind; note: string }>(id);
  const [summons, setSummons] = useState(0);
  const home = useRef<HTMLDivElement>(null);
  const close = () => {
    setDraft();
    home.current?.focus();
  };
  const sending = useSending((ruling) => {
    close();
    onSent(ruling);
  });
  if (state === "withdrawn" && !draft) return null;
  const begin = (kind: Kind) => {
    setDraft({ kind, note: draft?.note ?? "" });
    setSummons(summons + 1);
  };
  return (
    <div class="rule-on" tabIndex={-1} ref={home}>
      <div class="review-buttons">
        {(["uphold", "reject"] as const)
          .filter((kind) => RULINGS[kind].state !== state)
          .map((kind) => (
            <button key={kind} type="button" aria-expanded={draft?.kind === kind} onClick={() => begin(kind)}>
              {RULINGS[kind].name}
              {state !== "open" && " instead"}
            </button>
          ))}
      </div>
      {draft && (
        <NoteForm
          action={`${RULINGS[draft.kind].name} the dispute`}
          prompt={RULINGS[draft.kind].prompt}
          note={draft.note}
          onNote={(note) => setDraft({ ...draft, note })}
          onSubmit={(reviewer) => sending.send({ ...draft, reviewer, disputeId: id })}
          onDiscard={close}
          {...{ summons, sending }}
        />
      )}
    </div>
  );
}
