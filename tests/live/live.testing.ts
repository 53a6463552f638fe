import { test } from "vitest";

/** A test against a live service. It runs only when all its variables are set, and otherwise says which are missing. */
export function liveTest(name, variables, body) {
  test(name, async ({ skip }) => {
    const missing = variables.filter((variable) => !process.env[variable]);
    if (missing.length > 0) {
      console.warn(`NOT RUN: ${name}. Set ${missing.join(", ")}.`);
      skip(`Set ${missing.join(", ")}.`);
    }
    await body(Object.fromEntries(variables.map((variable) => [variable, process.env[variable]])));
  });
}
