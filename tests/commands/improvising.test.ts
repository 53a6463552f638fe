import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { chatServer, failing } from "../../adapters/models/chat-server.testing.ts";
import { acted, wantsStatus } from "../../simulators/caller/improvising/actor.testing.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";

const PACK = `
name: orders
requirements:
  status: { expect: The caller hears the status, says: shipped }
scenarios:
  - id: improvised
    situation: You want to know where your order is
    requires: status
    caller:
      improvise: true
      facts: { code: { value: "739204", as: digits, secret: true } }
`;
const ANSWERS = ["How can I help?", "What is your code?", "Order 739204 has shipped. Anything else?", "Goodbye."];

async function orders(answer, { settings = {}, flags = [], pack = PACK } = {}) {
  const dialled = new Set();
  const text = await chatAgent((said, call) => dialled.add(call) && { text: ANSWERS[said.length - 1] });
  const model = answer && (await chatServer(answer));
  const models = model && { ...model.settings, ...settings };
  const folder = project({ "pack.yaml": pack, "agent.yaml": { name: "shop", channels: { text }, models } });
  return { ...folder, ...(await folder.run("pack.yaml", flags)), model, dialled: dialled.size };
}
const fit = ({ messages }) => acted(messages, wantsStatus);

test("a model plays the caller without seeing its secret, and the call shows what was held back", async () => {
  const inventing = (heard, tries) => (/your code/.test(heard) && tries === 0 ? "It is 5555." : wantsStatus(heard));
  const { code, report, model, sidetone } = await orders(({ messages }) => acted(messages, inventing));
  const shown = (await sidetone(["runs", "show", report.calls[0].id])).stdout.replace(/\s+/g, " ");

  expect(code).toBe(0);
  expect(report.run.usage).toMatchObject([{ job: "caller", requests: 6 }]);
  expect(shown).toMatch(
    /Not spoken by the caller: “It is 5555.*It is \[secret code\].*stand-in reviewed the caller's 3/,
  );
  expect(JSON.stringify([model.bodies, report, shown])).not.toContain("739204");
});

test("a text agent's prompt answer to a slow model is no sign that it was kept waiting", async () => {
  const slow = async (body, index) => (await sleep(index === 1 ? 1200 : 0)) ?? fit(body);
  const { report } = await orders(slow, { pack: PACK.replace("says: shipped", "neverSays: shipped") });

  expect(report.calls).toMatchObject([{ verdict: "failed", cause: "agent" }]);
});

test("with no model, the agent is not dialled and the message says what to add", async () => {
  const { code, stdout, report, dialled } = await orders(undefined);

  expect({ code, dialled }).toEqual({ code: 3, dialled: 0 });
  expect(report.calls).toMatchObject([{ verdict: "error", cause: "setup", attempts: 1 }]);
  expect(stdout.replace(/\s+/g, " ")).toContain("Add models:");
});

test("a wrong key is found before the agent is dialled", async () => {
  const { code, stderr, dialled } = await orders(() => failing(401));

  expect({ code, dialled }).toEqual({ code: 3, dialled: 0 });
  expect(stderr).toContain("Check apiKey");
});

test("once the budget is spent, no more calls are dialled", async () => {
  const flags = ["--repeat", "3", "--concurrency", "1"];
  const { report, dialled } = await orders(fit, { settings: { tokenBudget: 1000 }, flags });
  const spent = { verdict: "error", cause: "setup", attempts: 1, reason: expect.stringContaining("tokenBudget") };

  expect(dialled).toBe(1);
  expect(report.calls).toMatchObject([spent, spent, spent]);
});
