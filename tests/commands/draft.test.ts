import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { chatServer } from "../../adapters/models/chat-server.testing.ts";
import { example, soundAnswer } from "../../app/draft/draft.testing.ts";
import { failedChecks, project, referenceProject, troubles } from "../sidetone.testing.ts";

const FILES = Object.fromEntries(["brief.md", "tools.json", "prompt.txt"].map((name) => [name, example(name)]));
const DRAFT = ["draft", "brief.md", "--out", "orders", "--tools", "tools.json"];
const WITH_MODEL = [...DRAFT, "--prompt", "prompt.txt", "--agent", "model.yaml", "--stress", "2"];
const ON_TEXT = ["--channel", "text"];
const KEY = "sk-draft-0123456789";

async function withModel() {
  const model = await chatServer(soundAnswer, { apiKey: KEY });
  const models = { draft: { ...model.settings, apiKey: "${DRAFT_KEY}" } };
  return project({ ...FILES, "model.yaml": { name: "orders", channels: { text: { url: "${UNSET_URL}" } }, models } });
}

test("a drafted pack passes a healthy agent and fails a faulty one, and a second draft keeps an edit", async () => {
  const { sidetone, read, write, path } = await withModel();
  const first = await sidetone(WITH_MODEL, { DRAFT_KEY: KEY });

  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("6 scenarios (2 exploratory)") });
  expect(first.stdout).toMatch(/request a callback\.” The prompt omits it/);
  expect(["pack.yaml", "draft.md", "draft.json"].map((name) => read(`orders/${name}`)).join()).not.toContain(KEY);
  const healthy = await (await referenceProject({ textOnly: true })).run(path("orders"), ON_TEXT);
  expect([healthy.code, troubles(healthy.report)]).toEqual([0, []]);
  const faulty = await referenceProject({ textOnly: true, defects: ["lookup-before-verification"] });
  const { code, report } = await faulty.run(path("orders"), [...ON_TEXT, "--scenario", "for-verifies-first"]);
  expect([code, failedChecks(report)]).toEqual([1, ["for-verifies-first text verifies-first"]]);

  write("orders/pack.yaml", read("orders/pack.yaml").replace("replyWithin: 8s", "replyWithin: 3s # ours"));
  write("brief.md", FILES["brief.md"].replace(/- If the caller wants.*\n/, ""));
  const second = await sidetone(WITH_MODEL, { DRAFT_KEY: KEY });
  expect(second.stdout).toMatch(/Scenarios affected.*\n {2}for-books-callback {2}Removed\.\n\n/);
  expect(read("orders/pack.yaml")).toContain("replyWithin: 3s # ours");
});

test("a refused key exits 3 without being printed, and leaves a skeleton", async () => {
  const { sidetone, read } = await withModel();
  const { code, stdout, stderr } = await sidetone(WITH_MODEL, { DRAFT_KEY: "sk-wrong-0123456789" });

  expect([code, stdout]).toEqual([3, expect.stringContaining("The draft is unfinished.")]);
  expect(stdout + stderr + read("orders/draft.md")).not.toContain("sk-wrong");
  expect(read("orders/pack.yaml")).toContain("uses-verify_code");
});

test("with no model it writes a skeleton that is proved, and bad input writes nothing", async () => {
  const { sidetone, write, path } = project({ ...FILES, "tools.json": '[{ "type": "function" }]' });

  expect(await sidetone(DRAFT)).toMatchObject({ code: 2, stderr: expect.stringContaining("tools.json:1:2") });
  expect(existsSync(path("orders"))).toBe(false);
  write("tools.json", FILES["tools.json"]);
  expect(await sidetone(DRAFT)).toMatchObject({ code: 0, stdout: expect.stringContaining("only a skeleton") });
  expect((await sidetone(["prove", "orders"])).code).toBe(0);
});
