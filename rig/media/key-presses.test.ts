import { expect, test } from "vitest";
import { keyPresses } from "./key-presses.ts";

test.each([
  [undefined, ["100+120", "340+120"]],
  ["long-press", ["100+1700 long-press", "1920+120"]],
  ["shared-timestamp", ["100+120", "340+120 shared-timestamp"]],
  ["short-press", ["100+40 short-press", "260+40 short-press"]],
  ["no-marker", ["100+120 no-marker", "340+120 no-marker"]],
])("keys with the quirk %s follow one another without overlap", (quirk, expected) => {
  const presses = keyPresses("12", 100, quirk);

  expect(presses.map((press) => `${press.atMs}+${press.lengthMs} ${press.quirk ?? ""}`.trim())).toEqual(expected);
});
