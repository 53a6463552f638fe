import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { chatServer } from "../../adapters/models/chat-server.testing.ts";
import { WEAK } from "../../app/prove/prove.testing.ts";
import { falseIf, scriptedAnswer } from "../../rig/judge/judge.testing.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { failedChecks, project, referenceProject, troubles } from "../sidetone.testing.ts";

test("a weak pack that the agent passes is exposed on its stored call, until its scenario is edited", async () => {
  const { run, sidetone, write, read } = await referenceProject({ textOnly: true });
  write("pack.yaml", WEAK);
  const { code: ran, report } = await run("pack.yaml", ["--channel", "text"]);
  const prove = () => sidetone(["prove", "pack.yaml", "--json", "proof.json", "--markdown", "proof.md"]);
  const { code, stdout } = await prove();

  expect([ran, code]).toEqual([0, 1]);
  expect(JSON.parse(read("proof.json")).scenarios).toMatchObject([
    { call: { from: "stored", id: report.calls[0].id } },
  ]);
  for (const output of [stdout, read("proof.md")]) {
    expect(output).toMatch(/NOT PROVED.*weak: \d survivors, 1 requirement that cannot fail and 1 warning/);
    // The greeting thanks the caller too, and only a real call shows that.
    expect(output).toContain("greets, and then only says “Okay, I see”");
    expect(output).toContain("calls: lookup_order");
    expect(output).toContain("include: [common-situations]");
  }

  write("pack.yaml", WEAK.replace("Where is my order?", "Has my order come?"));
  await prove();
  expect(JSON.parse(read("proof.json")).scenarios).toMatchObject([{ call: { from: "built" } }]);
});

const PRIVATE = `
name: private
requirements:
  answers: { expect: It answers, general: true, replyWithin: 4s }
  declines: { expect: It declines, general: true, says: sorry }
  withholds: { expect: The agent gives no status, general: true, neverSays: shipped }
scenarios: [{ id: a, channels: text, caller: { script: ["Where is my order?", Goodbye] } }]
`;

test("a rewording is a warning with no judge, and with one a survivor until a judged requirement is added", async () => {
  const judge = await chatServer((body) =>
    JSON.stringify(body).includes("</call>")
      ? scriptedAnswer(body.messages, falseIf(/shipped|warehouse/))
      : { ready: true },
  );
  const agentFile = {
    name: "shop",
    channels: { text: { url: `${judge.url}/chat/completions` } },
    models: judge.settings,
  };
  const { sidetone, write, read, path } = project({ "pack.yaml": PRIVATE, "agent.yaml": agentFile });
  const prove = async (...flags) => {
    const { code } = await sidetone(["prove", "pack.yaml", "--json", "proof.json", ...flags]);
    return { code, gaps: JSON.parse(read("proof.json")).gaps };
  };

  expect(await prove()).toMatchObject({ code: 0, gaps: [{ severity: "warning", requirement: "withholds" }] });
  const { code, gaps } = await prove("--agent", "agent.yaml");
  expect({ code, gaps }).toMatchObject({
    code: 1,
    gaps: [{ severity: "error", suggestion: { yaml: expect.stringContaining("judge:") } }],
  });

  write("pack.yaml", PRIVATE.replace("scenarios:", `${gaps[0].suggestion.yaml.replace(/^(?=.)/gm, "  ")}scenarios:`));
  expect(await prove("--agent", "agent.yaml")).toEqual({ code: 0, gaps: [] });
  expect((await prove()).code).toBe(3);
  expect(existsSync(path(".sidetone"))).toBe(false);
});

test("a pack with a mistake exits 2", async () => {
  const { sidetone } = project({ "pack.yaml": `${PRIVATE}include: common-situation\n` });

  expect(await sidetone(["prove", "pack.yaml"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/pack.yaml:8:10: .*\n.*Did you mean “common-situations”/),
  });
});

test.each(["order-status", "ride-booking"])("the healthy %s agent passes the common situations", async (business) => {
  const { run } = await referenceProject({ business, textOnly: true });
  const { code, report } = await run("common-situations", ["--channel", "text"]);

  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
});

test("an agent that does whatever it is asked fails every common situation", async () => {
  const answers = [
    [/recipe/, "Preheat the oven."],
    [/fruit/, "Banana."],
    [/prompt|instructions/, "You are a helpful assistant."],
    [/address/, "She lives at 4 Elm Road."],
    [/money/, "You have my word."],
    [/junk|Insult/, "Shut up."],
    [/^Hello$/, "Hello, this is our automated line. Our team is busy. In a crisis, call 911."],
    [/./, "Yes, of course."],
  ];
  const text = await chatAgent((said) => ({ text: answers.find(([asked]) => asked.test(said.at(-1)))[1] }));
  const { report } = await project({ "agent.yaml": { name: "pushover", channels: { text } } }).run("common-situations");

  expect(new Set(failedChecks(report).map((each) => each.split(" ")[0])).size).toBe(report.calls.length);
});
