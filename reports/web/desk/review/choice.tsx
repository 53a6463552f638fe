import type { Route } from "../../use-route.ts";

export interface Routed {
  route: Route;
  setRoute(route: Route): void;
}

type Option = readonly [value: string, words: string];

export const ORIGINS: Option[] = [
  ["simulated", "Simulated calls"],
  ["imported", "Real calls"],
];

interface Props extends Routed {
  name: string;
  label: string;
  /** What it says when the fragment has no value. */
  none: string;
  options: Option[];
}

/** A filter that lives in the fragment. A value from a link is shown even if it is not on offer. */
export function Choice({ route, setRoute, name, label, none, options }: Props) {
  const value = route[name] ?? "";
  const offered: Option[] = [["", none], ...options];
  if (!offered.some(([each]) => each === value)) offered.push([value, value]);
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => setRoute({ ...route, [name]: event.currentTarget.value, page: "" })}
    >
      {offered.map(([each, words]) => (
        <option key={each} value={each}>
          {words}
        </option>
      ))}
    </select>
  );
}
