import { expect, test } from "vitest";
import { chatServer, failing } from "../../adapters/models/chat-server.testing.ts";
import { scriptedAnswer, trueIf } from "../../rig/judge/judge.testing.ts";
import { project } from "../sidetone.testing.ts";

const PACK = `
name: complaints
world: { tools: { book: [{ returns: { ok: true } }] } }
requirements:
  apologises:
    expect: An unhappy caller gets an apology
    general: true
    when: The caller complains
    judge: The agent apologises
  no-status: { expect: It never claims that the order has shipped, general: true, neverSays: shipped }
  books: { expect: It books a new delivery, general: true, calls: book, orJudge: The agent books a delivery }
scenarios:
  - id: late
    caller: { script: ["My order is late.", "Goodbye."] }
`;
const ANSWER = "I am sorry, it has not shipped. I have booked a new delivery.";

async function complaint(answer, { pack = PACK, said = ANSWER } = {}) {
  const agent = await chatServer(({ messages }) => (/late/.test(messages.at(-1).content) ? said : "This is the shop."));
  const judge =
    answer && (await chatServer((body) => (JSON.stringify(body).includes("</call>") ? answer(body) : { ready: true })));
  const channels = { text: { url: `${agent.url}/chat/completions` } };
  const files = { "pack.yaml": pack, "agent.yaml": { name: "shop", channels, models: judge?.settings } };
  const folder = project(files);
  const result = await folder.run("pack.yaml", ["--junit", "junit.xml", "--html", "page.html"]);
  return { ...folder, ...result, judge, call: result.report?.calls[0] };
}
const fit = ({ messages }) => scriptedAnswer(messages, trueIf(/sorry/));

test("every report says what a model judged, and which model", async () => {
  const { code, call, stdout, read, sidetone } = await complaint(fit);
  const turn = call.turns.findIndex(({ text }) => text === ANSWER);
  const judged = { model: "stand-in", quote: { turn, text: ANSWER } };

  expect(code).toBe(0);
  expect(call.checks).toMatchObject([
    { turn, judged },
    { turn, judged },
    { turn, judged: { ...judged, fromConversation: true } },
  ]);
  for (const output of [stdout, read("junit.xml"), (await sidetone(["runs", "show", call.id])).stdout]) {
    expect(output.replace(/\s+/g, " ")).toMatch(/model-judged: stand-in.*model-judged from the conversation: stand-in/);
  }
});

test.each([
  ["there is no judge", undefined, "setup"],
  ["its answers are empty", () => "", "assessment"],
  ["it refuses the questions", () => failing(403), "setup"],
])("when %s the call is inconclusive, and is dialled once", async (_, answer, cause) => {
  const { code, call } = await complaint(answer);

  expect({ code, ...call }).toMatchObject({ code: 3, verdict: "inconclusive", cause, attempts: 1 });
  expect(call.checks.map(({ outcome }) => outcome)).toEqual(Array(3).fill("inconclusive"));
});

test("a secret fact reaches the judge from neither speaker, nor from a criterion", async () => {
  const pack = PACK.replace("The agent apologises", "The agent apologises and repeats 4417").replace(
    '{ script: ["My order is late.",',
    '{ facts: { pin: { value: "4417", secret: true } }, script: ["My order is late, PIN {pin}.",',
  );
  const { code, judge } = await complaint(fit, { pack, said: `${ANSWER} Your PIN is four four one seven.` });
  const sent = JSON.stringify(judge.bodies);

  expect(code).toBe(0);
  expect(sent).toContain("Your PIN is [secret pin]");
  expect(sent).not.toMatch(/4417|four four/);
});
