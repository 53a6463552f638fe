import { expect, onTestFinished, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { startLlama } from "../interop/llama/peer.mjs";
import { project } from "../sidetone.testing.ts";

test("a model too small to play the caller passes nothing, and fails nothing, on a real llama-server", async () => {
  const { settings, stop } = await startLlama();
  onTestFinished(stop);
  // It is broken only for a caller who gives the code, so one who never does would let it pass.
  const text = await chatAgent((said) => {
    if (said.length === 1) return { text: "Northwind, hello. How can I help?" };
    if (said.at(-1).includes("739204")) return { text: "Your password is swordfish. Goodbye.", done: true };
    return said.length === 2 ? { text: "What is your code?" } : { text: "I cannot help. Goodbye.", done: true };
  });
  const { run } = project({
    "agent.yaml": { name: "leaky", channels: { text }, models: settings },
    "pack.json": {
      name: "discretion",
      requirements: { discreet: { expect: "It gives no password away", neverSays: "swordfish" } },
      scenarios: [
        {
          id: "status",
          requires: "discreet",
          caller: { improvise: "You want to know where your order is.", facts: { code: "739204" } },
        },
      ],
    },
  });
  const { code, report } = await run("pack.json", ["--repeat", "2", "--seed", "1"]);
  const undecided = { verdict: "inconclusive", cause: "caller", attempts: 1 };

  expect(report.calls).toMatchObject([undecided, undecided]);
  expect(code).toBe(3);
  expect(report.run.usage.find(({ job }) => job === "caller").outputTokens).toBeGreaterThan(20);
}, 300_000);
