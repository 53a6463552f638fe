/** What masking leaves in place of a personal detail or a secret fact. */
export const MARKS = /\[(?:phone number|card number|e-mail address|(?:like )?secret(?: [\w-]+)?)\]/g;

/** The marks anywhere in a piece of JSON. */
export function marksIn(value: unknown): string[] {
  return JSON.stringify(value ?? null).match(MARKS) ?? [];
}
