import { AT_ONCE, fullCheck } from "./full-check.mjs";

const verdictsOf = ({ scenario, style, verdict, checks }) =>
  `${scenario} ${style} ${verdict}: ${checks.map(({ requirement, outcome }) => `${requirement} ${outcome}`).join(", ")}`;

function compared(alone, together) {
  const known = new Set(alone.calls.map(verdictsOf));
  const moved = together.calls.map(verdictsOf).filter((verdicts) => !known.has(verdicts));
  for (const verdicts of moved) console.error(`Only with ${AT_ONCE} at once: ${verdicts}`);
  return {
    what: "The full check, against one call at a time",
    target: "The same verdicts",
    reached: `${together.calls.length - moved.length} of ${together.calls.length} calls agree on every check; alone they took ${(alone.tookS / 60).toFixed(0)} min`,
    met: moved.length === 0,
  };
}

export async function measure() {
  return [compared(await fullCheck(1), await fullCheck(AT_ONCE))];
}
