import { expect, test } from "vitest";
import { triage } from "./triage.ts";

const [SAID, OTHER] = ["Your order has shipped today.", "Four otters slipped away."];
const heard = (turn, more = {}) => ({
  engine: "test",
  turns: [
    { speaker: "caller", text: "" },
    { speaker: "agent", text: SAID, ...turn },
  ],
  ...more,
});
const doubtOf = (hearing) => triage("a", "failed", hearing).doubt;

test.each([
  [{ intended: "Your order has shipped today!" }, undefined],
  [{ intended: OTHER }, "intended-differs"],
  [{ intended: OTHER, talkedOver: true }, undefined],
  [{ text: "Yes.", intended: "Yeah." }, undefined],
  [{ readings: [OTHER, OTHER, SAID] }, "readings-differ"],
  [{ readings: [OTHER, SAID, SAID] }, undefined],
  [{ text: "" }, "no-words"],
])("a turn with %j is doubted as %s", (turn, doubt) => {
  expect(doubtOf(heard(turn))).toBe(doubt);
});

test("a pass is queued for a doubt, text is never doubted, and an error is never queued", () => {
  expect(triage("a", "passed", heard({ text: "" }))).toEqual({ why: "doubtful", doubt: "no-words", turn: 1 });
  expect(doubtOf(heard({}, { unevenNoise: true }))).toBe("uneven-noise");
  expect(doubtOf(heard({ text: "" }, { engine: "text" }))).toBeUndefined();
  expect(triage("a", "error", heard({ text: "" }))).toBeUndefined();
});

test("about one clear pass in ten is sampled, and always the same ones", () => {
  const sample = () => Array.from({ length: 2000 }, (_, n) => `call${n}`).filter((id) => triage(id, "passed", heard()));
  expect(Math.abs(sample().length - 200)).toBeLessThan(40);
  expect(sample()).toEqual(sample());
});
