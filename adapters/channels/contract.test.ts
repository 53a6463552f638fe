import { describe } from "vitest";
import { CHANNELS } from "./contract-agents.testing.ts";
import { keepsTheContract } from "./contract-suite.testing.ts";

describe.each(CHANNELS)("$name", keepsTheContract);
