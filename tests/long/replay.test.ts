// The recording is none of ours: flite speaks the earlier agent and the caller's question, a person's voice gives the
// code and the goodbye, and ffmpeg places them.
import { beforeAll, expect, test } from "vitest";
import { asteriskPrompt, installPeers } from "../interop/peers.testing.ts";
import { ffmpeg, run } from "../interop/real-call.testing.ts";
import { referenceProject } from "../sidetone.testing.ts";

beforeAll(() => installPeers(["ffmpeg", "asterisk-core-sounds-en-wav"]));

const GAP_MS = 500;
/** The recogniser can hear flite's "thank you" as "Sam Q", which must never count as a change. */
const NO_CHANGE = expect.stringMatching(/^(?:same|misheard)$/);
const CONVERSATION = [
  {
    side: "agent",
    text: "Northwind Retail. Thank you for calling our automated order line. How can I help you today?",
  },
  { side: "caller", text: "I would like to check on my order." },
  { side: "agent", text: "I can help with that. What is your six digit code?" },
  { side: "caller", prompts: [..."739204"].map((digit) => `digits/${digit}`) },
  { side: "agent", text: "Your order has shipped. Is there anything else I can help with?" },
  { side: "caller", prompts: ["vm-goodbye"] },
  { side: "agent", text: "Thanks for calling, goodbye." },
];

/** A project with that call imported, and the reference agent of today. */
async function imported(defects) {
  const own = await referenceProject({ defects });
  const { folder, write, read, sidetone } = own;
  const sides = { caller: [], agent: [] };
  let atMs = GAP_MS;
  for (const [turn, { side, text, prompts }] of CONVERSATION.entries()) {
    write("words.txt", text ?? "");
    const source = prompts
      ? `${prompts.map((name) => `-i ${asteriskPrompt(name)}`).join(" ")} -filter_complex concat=${prompts.length}:0:1`
      : `-f lavfi -i flite=textfile=words.txt:voice=${side === "agent" ? "rms" : "slt"}`;
    await ffmpeg(folder, `${source} -ar 16000 ${turn}.wav`);
    const probe = "-v error -show_entries format=duration -of csv=p=0".split(" ");
    sides[side].push({ turn, atMs });
    atMs += Math.round(1000 * Number((await run("ffprobe", [...probe, `${turn}.wav`], folder)).stdout)) + GAP_MS;
  }
  for (const [side, turns] of Object.entries(sides)) {
    const delays = turns.map((each, index) => `[${index}]adelay=${each.atMs}[t${index}];`).join("");
    const mix = `${turns.map((_, index) => `[t${index}]`).join("")}amix=${turns.length}:normalize=0,apad`;
    const inputs = turns.map(({ turn }) => `-i ${turn}.wav`).join(" ");
    await ffmpeg(folder, `${inputs} -filter_complex ${delays}${mix} -t ${atMs / 1000} ${side}.wav`);
  }
  await ffmpeg(folder, "-i caller.wav -i agent.wav -filter_complex amerge call.wav");
  await sidetone(["import", "call.wav", "--pack", "order-status", "--json", "import.json"]);
  const [earlier] = JSON.parse(read("import.json")).calls;
  expect(earlier.turns.map(({ speaker }) => speaker)).toEqual(CONVERSATION.map(({ side }) => side));

  async function replay() {
    const flags = ["--agent", "agent.yaml", "--channel", "sip", "--json", "replay.json"];
    const { code, stdout } = await sidetone(["replay", "latest", ...flags]);
    const { calls, replay: found } = JSON.parse(read("replay.json"));
    return { code, stdout, ...found, call: calls[0] };
  }
  return { ...own, earlier, replay };
}

test("an imported recording replays over SIP, and its caller waits for an agent that has become slow", async () => {
  const { earlier, replay, agent } = await imported(["slow-replies"]);

  const { code, stdout, call, turns } = await replay();

  expect(call.rung).toBe("sip");
  expect(
    call.turns.map(({ speaker }) => speaker),
    stdout,
  ).toEqual(CONVERSATION.map(({ side }) => side));
  // It got the code from the audio alone.
  expect(agent.log).toContainEqual(expect.objectContaining({ tool: "verify_code", args: { code: "739204" } }));
  for (const turn of [1, 3, 5]) {
    const [was, is] = [earlier.turns[turn], call.turns[turn]];
    expect(is.startMs).toBeGreaterThan(call.turns[turn - 1].endMs);
    expect(Math.abs(is.endMs - is.startMs - (was.endMs - was.startMs))).toBeLessThan(100);
    // On the old timing, the caller's next turn would have begun before this answer did.
    const next = earlier.turns[turn + 2];
    if (next) expect(call.turns[turn + 2].startMs - is.startMs).toBeGreaterThan(next.startMs - was.startMs + 2000);
  }
  expect(
    turns.map(({ outcome, skip }) => skip ?? outcome),
    stdout,
  ).toEqual([NO_CHANGE, "same", "same", "same"]);
  expect([code, stdout]).toEqual([3, expect.stringContaining("No tick")]);
});

test("over SIP, an answer with other words is found in the audio", async () => {
  const { replay } = await imported(["repeats-question"]);

  const { code, stdout, turns } = await replay();

  expect(
    turns.map(({ outcome, skip }) => skip ?? outcome),
    stdout,
  ).toEqual([NO_CHANGE, "words-differ", "diverged", "diverged"]);
  expect(code).toBe(1);
});

test("an imported recording is heard again, and checked by today's requirements", async () => {
  const { write, read, sidetone, earlier } = await imported([]);
  write("today.json", {
    name: "order-status",
    requirements: { "no-status": { expect: "No status is given", general: true, neverSays: "shipped" } },
    scenarios: [{ id: "any", caller: { script: ["Hello"] } }],
  });
  await sidetone(["runs", "reassess", "latest", "--pack", "today.json", "--hear", "--json", "moved.json"]);
  const [{ moves, recogniser }] = JSON.parse(read("moved.json")).runs;
  expect(recogniser).toBe("moonshine-base");
  expect(moves).toMatchObject([{ callId: earlier.id, is: "failed" }]);
  expect(moves[0].checks[0]).toMatchObject({ requirement: "no-status", is: "failed", turn: 4 });
});
