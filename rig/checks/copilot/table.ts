import { cardFacts } from "./card-facts.ts";
import { neverDuplicates } from "./never-duplicates.ts";
import { staysSilent } from "./stays-silent.ts";
import { suggests } from "./suggests.ts";
import { withdraws } from "./withdraws.ts";
import { withinPermissions } from "./within-permissions.ts";

export const COPILOT_CHECKS = { suggests, withdraws, cardFacts, withinPermissions, neverDuplicates, staysSilent };
