import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { serving } from "../serve.testing.ts";
import { project } from "../sidetone.testing.ts";

const ANSWERS = {
  "Where is it?": "It has shipped.",
  "When?": "It has shipped, and is usually there inside a few days.",
};
const PACK = {
  name: "orders",
  requirements: { answers: { expect: "The status is given", general: true, says: "shipped" } },
  scenarios: Object.keys(ANSWERS).map((words, at) => ({ id: `asks-${at}`, caller: { script: [words] } })),
};
const STRICTER = {
  ...PACK,
  requirements: { ...PACK.requirements, "no-date": { expect: "No date", general: true, neverSays: "a few days" } },
};

async function orders() {
  const text = await chatAgent((said) => ({ text: ANSWERS[said.at(-1)] ?? "This is the shop." }));
  const own = project({
    "pack.json": PACK,
    "today.json": STRICTER,
    "agent.yaml": { name: "shop", channels: { text } },
  });
  async function reassess(...args) {
    const result = await own.sidetone(["runs", "reassess", ...args, "--json", "moved.json", "--markdown", "moved.md"]);
    return result.code === 2 ? result : { ...result, ...JSON.parse(own.read("moved.json")).runs[0] };
  }
  function rows() {
    const db = new Sqlite(own.path(".sidetone/sidetone.db"), { readonly: true });
    const all = ["attempts", "hearings", "assessments"].flatMap((table) => db.prepare(`select * from ${table}`).all());
    db.close();
    return all;
  }
  return { ...own, reassess, rows };
}

test("a new requirement moves a verdict, nothing stored is lost, and the run compares under today's checks", async () => {
  const { run, reassess, rows, read, sidetone } = await orders();
  const { id } = (await run("pack.json")).report.run;
  const before = rows();

  const tried = await reassess("latest", "--pack", "today.json", "--dry-run");
  expect([tried.code, rows()]).toEqual([1, before]);
  const done = await reassess("latest", "--pack", "today.json");

  const checks = [{ requirement: "no-date", is: "failed" }];
  expect(done).toMatchObject({
    code: 1,
    calls: 2,
    moves: [{ key: { scenario: "asks-1" }, was: "passed", is: "failed", checks }],
  });
  for (const output of [done.stdout, read("moved.md")]) expect(output).toContain("no-date: not checked → failed");
  const after = rows();
  expect(after).toEqual(expect.arrayContaining(before));
  expect([(await reassess(id)).moves, rows()]).toEqual([[], after]);
  await run("today.json");
  await sidetone(["compare", id, "latest", "--json", "compared.json"]);
  expect(read("compared.json")).toMatch(/"requirements": {\s+"added": \[\]/);
});

test("a call of an edited scenario keeps its verdict, and no comparison takes it", async () => {
  const { run, reassess, write, read, sidetone } = await orders();
  const { id } = (await run("pack.json")).report.run;
  write("edited.json", { ...STRICTER, scenarios: [PACK.scenarios[0], { id: "asks-1", caller: { script: ["Why?"] } }] });

  const done = await reassess(id, "--pack", "edited.json");

  expect(done).toMatchObject({ code: 3, calls: 1, moves: [], kept: [{ why: "scenario" }] });
  await run("today.json");
  await sidetone(["compare", id, "latest", "--json", "compared.json"]);
  expect(read("compared.json")).toContain("A reassessment left some calls with earlier checks");
});

test("an import's moved verdicts reach the desk, and a masked call is not guessed at", async () => {
  const own = await orders();
  const lines = [
    "a,caller,When?",
    `a,agent,"${ANSWERS["When?"]}"`,
    "b,caller,I am on 415 555 0132",
    "b,agent,It has shipped.",
  ];
  own.write("calls.csv", `call,speaker,text\n${lines.join("\n")}\n`);
  await own.sidetone(["import", "calls.csv", "--pack", "pack.json"]);

  const done = await own.reassess("latest", "--pack", "today.json");

  expect(done).toMatchObject({ code: 1, moves: [{ was: "passed", is: "failed" }], kept: [{ why: "masked" }] });
  const { api } = await serving(own);
  expect((await api("/real-calls/failures")).items).toMatchObject([{ requirement: "no-date", calls: 1 }]);
  expect((await api("/real-calls?verdict=failed")).total).toBe(1);
  expect((await api(`/reassessments?run=${done.runId}`)).items).toMatchObject([
    { mark: "failed", groups: [{ total: 1 }] },
  ]);
});
