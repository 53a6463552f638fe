import { expect, onTestFinished, test } from "vitest";
import { example } from "../../app/draft/draft.testing.ts";
import { startLlama } from "../interop/llama/peer.mjs";
import { project } from "../sidetone.testing.ts";

test("a model too small to draft still leaves a proved pack, on a real llama-server", async () => {
  const { settings, stop } = await startLlama();
  onTestFinished(stop);
  const { sidetone, read } = project({
    "brief.md": "The greeting names Northwind Retail.",
    "tools.json": JSON.parse(example("tools.json")).slice(0, 1),
    "agent.yaml": { name: "orders", channels: { text: { url: "http://127.0.0.1:8700" } }, models: settings },
  });
  const flags = ["--out", "orders", "--tools", "tools.json", "--agent", "agent.yaml", "--stress", "0"];
  const { code, stdout } = await sidetone(["draft", "brief.md", ...flags]);

  expect(stdout).toMatch(/was sent \d+ requests: [1-9]\d* tokens in/);
  expect(code).toBe(/only a skeleton|unfinished/.test(stdout) ? 3 : 0);
  expect(read("orders/draft.md")).toContain("The greeting names Northwind Retail.");
  expect((await sidetone(["prove", "orders"])).code).not.toBeOneOf([1, 2]);
});
