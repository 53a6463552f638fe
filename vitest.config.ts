import { defineConfig } from "vitest/config";

const MINUTE_MS = 60_000;

// Many of these wait on sockets, so no core is kept back.
const together = (name: string, include: string, timeoutMs: number) => ({
  test: { name, include: [include], maxWorkers: "100%", testTimeout: timeoutMs, hookTimeout: timeoutMs },
});

// These hold calls in real time, so one file runs at a time.
const IN_TURN = ["voice", "interop", "long", "live"];

export default defineConfig({
  test: {
    projects: [
      together("unit", "{app,reports,simulators,adapters,rig}/**/*.test.{ts,tsx}", MINUTE_MS),
      together("commands", "tests/commands/*.test.ts", 5 * MINUTE_MS),
      ...IN_TURN.map((name, index) => ({
        test: {
          name,
          include: [`tests/${name}/*.test.ts`],
          fileParallelism: false,
          sequence: { groupOrder: index + 1 },
          testTimeout: (name === "long" ? 60 : 5) * MINUTE_MS,
          hookTimeout: 20 * MINUTE_MS,
        },
      })),
    ],
  },
});
