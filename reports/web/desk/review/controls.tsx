import { useRef, useState } from "preact/hooks";
import type { ApiReview } from "../../../api/review.ts";
import { turnsIn } from "../../../views/attempt-parts.ts";
import type { KeyNames } from "../../key-list.tsx";
import { Card } from "../../parts.tsx";
import { ReviewHistory } from "../../reviews.tsx";
import { useKeys } from "../../use-keys.ts";
import { Failure } from "../api.tsx";
import type { CallActionProps } from "../call/actions.tsx";
import { Key, NextInQueue } from "./next-in-queue.tsx";
import { NoteForm } from "./note-form.tsx";
import { Ruling } from "./ruling.tsx";
import { Signature } from "./signature.tsx";
import { agreeingMeans, type Draft, likelyCheck, Subject } from "./subject.tsx";
import { useDraft, useReviewer } from "./use-kept.ts";
import { useSending } from "./use-sending.ts";

export const REVIEW_KEYS: KeyNames = {
  "Agree with the assessment, with one check": "a c",
  "Say that the assessment looks wrong": "d",
  "Flag this turn": "t",
  "Open the next call that waits for a review": "q",
};

const FORMS = {
  agree: { action: "Save the agreement", prompt: "Optional", isNoteOptional: true },
  dispute: { action: "Save the dispute", prompt: "What you heard, and what the result should be" },
  flag: { action: "Save the flag", prompt: "What went wrong that no check covers" },
};

export function ReviewControls({ call, attempt, turn, reload }: CallActionProps) {
  const [reviewer] = useReviewer();
  const [draft, setDraft] = useDraft<Draft>(`${call.id}.${attempt.attempt}`);
  const [summons, setSummons] = useState(0);
  const [saved, setSaved] = useState("");
  const home = useRef<HTMLDivElement>(null);
  const close = () => {
    setDraft();
    home.current?.focus({ preventScroll: true });
  };
  const onSent = ({ reviewer, view }: ApiReview) => {
    setSaved(`Saved: ${reviewer} ${view.did}.`);
    reload();
  };
  const sending = useSending((review) => {
    close();
    onSent(review);
  });

  const seen = { callId: call.id, attempt: attempt.attempt, assessment: attempt.assessmentNumber };
  const submit = ({ kind, requirement, turn, note }: Draft, reviewer: string) =>
    sending.send(
      kind === "flag"
        ? { kind, ...seen, reviewer, turn, note }
        : { kind, ...seen, reviewer, requirement: requirement || undefined, note },
    );
  const begin = (kind: Draft["kind"], requirement = likelyCheck(attempt, turn)) => {
    const isBegun = draft?.kind === kind && draft.note !== "";
    if (!isBegun) setDraft({ kind, requirement, turn: turn?.index ?? 0, note: draft?.note ?? "" });
    setSummons(summons + 1);
    setSaved("");
  };
  // With a note half written, or no name yet, it opens the form and sends nothing.
  const agree = () =>
    reviewer && !draft?.note ? sending.send({ kind: "agree", ...seen, reviewer }) : begin("agree", "");
  const flag = turnsIn(attempt).length > 0 ? () => begin("flag") : undefined;
  useKeys({ a: agree, c: () => begin("agree"), d: () => begin("dispute"), t: flag });

  return (
    <Card title="Review" note="It is added to the result, which stays">
      <div class="review-controls" tabIndex={-1} ref={home}>
        <div class="review-buttons">
          <button type="button" aria-keyshortcuts="a" onClick={agree}>
            Agree <Key name="a" />
          </button>
          <button
            type="button"
            aria-keyshortcuts="d"
            aria-expanded={draft?.kind === "dispute"}
            onClick={() => begin("dispute")}
          >
            The assessment looks wrong <Key name="d" />
          </button>
          <button
            type="button"
            aria-keyshortcuts="t"
            aria-expanded={draft?.kind === "flag"}
            title={`Flag ${turn ? `turn ${turn.index}` : "a turn"}, where something went wrong that no check covers`}
            disabled={!flag}
            onClick={flag}
          >
            Flag <Key name="t" />
          </button>
        </div>
        {draft ? (
          <NoteForm
            {...FORMS[draft.kind]}
            note={draft.note}
            onNote={(note) => setDraft({ ...draft, note })}
            onSubmit={(by) => submit(draft, by)}
            onDiscard={close}
            {...{ summons, sending }}
          >
            <Subject attempt={attempt} draft={draft} onChange={setDraft} />
          </NoteForm>
        ) : (
          <p class="review-buttons">
            <small class="quiet">
              {agreeingMeans(attempt)}{" "}
              <button type="button" class="link" aria-keyshortcuts="c" onClick={() => begin("agree")}>
                Choose one check <Key name="c" />
              </button>
            </small>
            <Signature />
          </p>
        )}
        {!draft && sending.error && <Failure message={sending.error} />}
        <p class="saved passed" role="status">
          {saved}
        </p>
      </div>
      <NextInQueue callId={call.id} />
      <ReviewHistory reviews={attempt.reviews} below={(dispute) => <Ruling dispute={dispute} onSent={onSent} />} />
    </Card>
  );
}
