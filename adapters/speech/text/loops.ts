/** Quick speech has about four words a second. */
const MAX_WORDS_PER_SECOND = 6;
const SLACK_WORDS = 3;
/** Far more than a model writes for the longest clip. It bounds the search for repeats. */
const MAX_CHARS = 2000;
const REPEATS = /(.{1,120}?)\1{2,}/gs;

/**
 * A recogniser can get stuck on a phrase. Callers and agents also repeat themselves, and so do codes, so a repeat is
 * taken for a loop only when the text is more than anyone could say in the time. What stays impossible is dropped.
 */
export function withoutLoops(text: string, lengthMs: number): string {
  const sayable = (candidate: string) =>
    (candidate.match(/\d|[\p{L}']{1,12}/gu)?.length ?? 0) <= SLACK_WORDS + (MAX_WORDS_PER_SECOND * lengthMs) / 1000;
  if (sayable(text)) return text;
  let longest = { run: "", unit: "" };
  const bounded = `${text.slice(0, MAX_CHARS)} `;
  for (const [run, unit = ""] of bounded.matchAll(REPEATS))
    if (run.length > longest.run.length) longest = { run, unit };
  const collapsed = bounded.replace(longest.run, () => longest.unit).trim();
  return sayable(collapsed) ? collapsed : "";
}
