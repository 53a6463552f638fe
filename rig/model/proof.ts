import type { Coverage } from "./coverage.ts";

export type GapKind =
  /** No call could be found that passes the scenario. */
  | "unpassable"
  /** The caller's facts and the world's rules cannot both be meant. */
  | "contradiction"
  /** A damaged call that no requirement's check failed. */
  | "survivor"
  /** No damage made the requirement's own check fail. */
  | "cannot-fail"
  | "no-scenario"
  /** It could not be put to the test, and so is neither proved nor faulted. */
  | "untried";

/** Something that stands between a pack and its proof. */
export interface Gap {
  kind: GapKind;
  /** Only an error makes `sidetone prove` exit 1. */
  severity: "error" | "warning";
  scenarios: string[];
  requirement?: string;
  /** What was found, and what to do about it, as sentences for a person. */
  message: string;
  cure: string;
  /** A requirement that passes the sound calls and fails the damaged ones. `yaml` goes under `requirements`. */
  suggestion?: { id: string; yaml: string };
}

export interface ScenarioProof {
  id: string;
  /** The passing call that was damaged. Absent if there was none. */
  call?: { from: "built" } | { from: "stored"; id: string; channel: string };
  damages: number;
  noticed: number;
  /** Damages that no check noticed and that hurt nobody, each with why. They are not among `damages`. */
  harmless: string[];
}

export interface RequirementProof {
  id: string;
  status: "proved" | "cannot-fail" | "no-scenario" | "untried";
  /** The first damage that made its check fail. */
  trippedBy?: { scenario: string; damage: string; reason: string };
}

/** What `sidetone prove` found. Plain JSON. */
export interface Proof {
  pack: string;
  /** `failed` when any gap is an error. `incomplete` when none is, but something could not be tried. */
  verdict: "proved" | "incomplete" | "failed";
  scenarios: ScenarioProof[];
  requirements: RequirementProof[];
  /** Errors first. */
  gaps: Gap[];
  coverage: Coverage;
}
