import { expect, test } from "vitest";
import { silence } from "../audio/clip.ts";
import { hearTake } from "./words.ts";

test.each([
  [150, "Thank you.", ""],
  [160, "They they they", ""],
  [150, "Bye.", "Bye."],
  [300, "Thank you.", "Thank you."],
  [280, "That's all.", "That's all."],
  [5000, "Thank you.", ""],
])("%i ms of sound that a recogniser reads as “%s” is heard as “%s”", async (endMs, reading, expected) => {
  const recogniser = { name: "fixed", recognise: async () => reading };
  const take = { leadMs: 0, tailMs: 0, speed: 1 };
  expect(await hearTake(silence(6000, 8000), { startMs: 0, endMs }, take, recogniser, "live")).toBe(expected);
});
