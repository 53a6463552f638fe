import { defineConfig } from "vitest/config";

const MINUTE_MS = 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["{app,reports,simulators,adapters,rig}/**/*.test.{ts,tsx}"],
          // Many of these wait on sockets, so no core is kept back.
          maxWorkers: "100%",
          testTimeout: MINUTE_MS,
          hookTimeout: MINUTE_MS,
        },
      },
      // These hold calls in real time, so one file runs at a time.
      ...["commands", "interop", "long", "live"].map((name, index) => ({
        test: {
          name,
          include: [`tests/${name}/**/*.test.ts`],
          fileParallelism: false,
          sequence: { groupOrder: index + 1 },
          testTimeout: (name === "long" ? 60 : 5) * MINUTE_MS,
          hookTimeout: 20 * MINUTE_MS,
        },
      })),
    ],
  },
});
