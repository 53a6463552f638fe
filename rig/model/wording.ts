/** "810 ms" or "2.4 s". */
export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

/** "1 call", "3 calls". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  return `${n} ${n === 1 ? singular : plural}`;
}

/** "a, b and c". */
export function list(items: readonly string[], joiner: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${joiner} ${items.at(-1)}`;
}

/** "a, b, c and 4 more". */
export function shortList(items: readonly string[], most = 4): string {
  return items.length <= most + 1 ? list(items) : list([...items.slice(0, most), `${items.length - most} more`]);
}

/** Someone's words in quotes, cut to a length that fits in a reason. */
export function quote(text: string, maxChars = 160): string {
  const flat = text.replace(/\s+/g, " ").trim();
  return `“${flat.length > maxChars ? `${flat.slice(0, maxChars - 1)}…` : flat}”`;
}

/** "3.5%", for a share from 0 to 1. */
export function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** "29 s", "12 min" or "1.8 h", for an estimate. */
export function roughly(ms: number): string {
  if (ms < 100_000) return `${Math.max(1, Math.round(ms / 1000))} s`;
  return ms < 6_000_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
