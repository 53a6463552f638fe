import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MAX_NOTE_CHARS, MAX_REVIEWER_CHARS } from "../../../../rig/model/review.ts";
import { Failure } from "../api.tsx";
import { Signature } from "./signature.tsx";
import { useReviewer } from "./use-kept.ts";
import type { Sending } from "./use-sending.ts";

interface Props {
  /** What the button says. */
  action: string;
  /** What the note should say. */
  prompt: string;
  isNoteOptional?: boolean;
  note: string;
  onNote(note: string): void;
  /** The form takes the focus each time that this rises above 0. One that reopens with its page leaves it alone. */
  summons: number;
  sending: Sending;
  onSubmit(reviewer: string): void;
  /** The form is to go, and its note with it. */
  onDiscard(): void;
  /** Fields that say what it is about. */
  children?: ComponentChildren;
}

export function NoteForm(props: Props) {
  const { action, prompt, isNoteOptional, note, onNote, summons, sending, onSubmit, onDiscard, children } = props;
  const [reviewer, setReviewer] = useReviewer();
  const [name, setName] = useState(reviewer);
  const [isNaming] = useState(!reviewer);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (summons > 0) form.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, [summons]);

  // No key that is pressed in the form is a shortcut of the page.
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.current?.requestSubmit();
    if (event.key !== "Escape" || event.isComposing) return;
    if (note.trim()) form.current?.closest<HTMLElement>("[tabindex]")?.focus();
    else onDiscard();
  };
  const submit = (event: Event) => {
    event.preventDefault();
    const by = isNaming ? name.trim() : reviewer;
    setReviewer(by);
    onSubmit(by);
  };
  const overChars = note.trim().length - MAX_NOTE_CHARS;
  return (
    <form class="note-form" ref={form} aria-label={action} onSubmit={submit} onKeyDown={onKeyDown}>
      {children}
      {isNaming && (
        <label>
          <span>
            Your name <small class="quiet">This browser will remember it</small>
          </span>
          <input
            required
            pattern=".*\S.*"
            maxLength={MAX_REVIEWER_CHARS}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
      )}
      <label>
        <span>
          Note <small class="quiet">{prompt}</small>
        </span>
        {/* It has no maxLength, which would cut a pasted note short without a word. */}
        <textarea
          rows={3}
          required={!isNoteOptional}
          value={note}
          onInput={(event) => onNote(event.currentTarget.value)}
        />
      </label>
      {overChars > 0 && (
        <Failure message={`A note has at most ${MAX_NOTE_CHARS} characters, and this has ${overChars} more.`} />
      )}
      {sending.error && <Failure message={sending.error} />}
      <div class="review-buttons">
        <button type="submit" class="primary" disabled={overChars > 0} aria-busy={sending.isBusy} title="Ctrl+Enter">
          {action}
        </button>
        <button type="button" onClick={onDiscard}>
          {note.trim() ? "Discard the note" : "Cancel"}
        </button>
        {!isNaming && <Signature />}
      </div>
    </form>
  );
}
