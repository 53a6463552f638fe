import type { Candidate } from "./evidence.ts";

/** Something that any one of several scenarios would do. */
export interface Need {
  metBy: Set<Candidate>;
  name: string;
}

/** A scenario for each need. It takes those in `have` first, and then whichever meets the most that are left. */
export function cover(needs: Need[], have: Candidate[]): [Candidate, Need][] {
  const met: [Candidate, Need][] = [];
  let open = needs.filter(({ metBy }) => metBy.size > 0);
  while (open.length > 0) {
    const scores = new Map<Candidate, number>();
    for (const { metBy } of open) for (const each of metBy) scores.set(each, (scores.get(each) ?? 0) + 1);
    const free = [...scores].filter(([each]) => have.includes(each));
    const [best] = (free.length > 0 ? free : [...scores]).reduce((a, b) => (b[1] > a[1] ? b : a));
    for (const need of open) if (need.metBy.has(best)) met.push([best, need]);
    open = open.filter(({ metBy }) => !metBy.has(best));
  }
  return met;
}
