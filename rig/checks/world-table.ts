import type { WorldRule } from "../model/world.ts";
import type { Check } from "./check.ts";
import { fires, neverFires } from "./mechanisms.ts";
import { validArguments } from "./valid-arguments.ts";

export const WORLD_CHECKS: { [K in WorldRule["kind"]]: Check<K> } = { fires, neverFires, validArguments };
