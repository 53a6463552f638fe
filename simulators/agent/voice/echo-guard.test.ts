import { expect, test } from "vitest";
import { seededRandom } from "../../../rig/model/random.ts";
import { EchoGuard } from "./echo-guard.ts";

const FRAMES = 300;
const LAG = 12;

/** A level for each frame, in syllables of 120 ms, one in five of them a gap. */
function speech(seed, fromFrame = 10) {
  const random = seededRandom(seed);
  const syllables = Array.from({ length: FRAMES }, () => (random() < 0.2 ? 0 : 1000 + 3000 * random()));
  return Array.from({ length: FRAMES }, (_, at) => (at < fromFrame ? 0 : syllables[Math.floor((at - fromFrame) / 6)]));
}

/** The share of the level received from `fromFrame` on that gets through. */
function shareKept(sent, received, fromFrame) {
  const guard = new EchoGuard(8000);
  const kept = received.map((level, at) => {
    guard.sent(new Int16Array(160).fill(sent[at]));
    return guard.clean(new Int16Array(160).fill(level))[0];
  });
  const sum = (levels) => levels.slice(fromFrame).reduce((total, level) => total + Math.trunc(level), 0);
  return sum(kept) / sum(received);
}

const echoOf = (sent) => sent.map((_, at) => 0.18 * (sent[at - LAG] ?? 0));

test("the agent's own echo is turned down, and a caller who talks over it is not", () => {
  const [sent, caller] = [speech(1), speech(2, 150)];
  const both = echoOf(sent).map((level, at) => Math.hypot(level, caller[at]));

  expect(shareKept(sent, echoOf(sent), 60)).toBeLessThan(0.05);
  expect(shareKept(sent, both, 150)).toBeGreaterThan(0.85);
});

test("a quiet caller whose first syllables fall in step with the agent's is still heard afterwards", () => {
  const shares = Array.from({ length: 20 }, (_, seed) => {
    const [sent, own] = [speech(seed), speech(seed + 100)];
    const caller = own.map((level, at) => 0.4 * (at < 90 ? (sent[at - 50] ?? 0) : level));
    return shareKept(sent, caller, 150);
  });

  expect(Math.min(...shares)).toBeGreaterThan(0.7);
});
