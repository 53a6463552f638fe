import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MAX_REVIEWER_CHARS } from "../../../../rig/model/review.ts";
import { useReviewer } from "./use-kept.ts";

/** The remembered name, and a way to change it. */
export function Signature() {
  const [reviewer, setReviewer] = useReviewer();
  const [isEditing, setEditing] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [isEditing]);
  if (!reviewer) return null;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape" && field.current) field.current.value = "";
    button.current?.focus();
  };
  const finish = () => {
    setReviewer(field.current?.value.trim() || reviewer);
    setEditing(false);
  };
  return (
    <small class="quiet end">
      as{" "}
      {isEditing ? (
        <input
          ref={field}
          aria-label="Your name"
          size={12}
          maxLength={MAX_REVIEWER_CHARS}
          defaultValue={reviewer}
          onKeyDown={onKeyDown}
          onBlur={finish}
        />
      ) : (
        <bdi>{reviewer}</bdi>
      )}{" "}
      <button type="button" class="link" ref={button} aria-label="Change your name" onClick={() => setEditing(true)}>
        change
      </button>
    </small>
  );
}
