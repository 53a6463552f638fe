import { expect } from "vitest";
import { scratchFolder } from "./peers.testing.ts";
import { phonePipecat, sideBySide } from "./pipecat/peer.mjs";

/** The bot never prompts, so a slow machine only makes the call longer. */
export const IDLE_SECONDS = 600;

/** A caller cuts in on the bot's greeting, keys a code and hears the status. */
export async function expectKeyedCall(channel) {
  const options = { pack: "order-status", scenarios: ["keys-the-code"], lines: ["barge-in"], seed: 1 };
  const { calls } = await phonePipecat({ ...options, channels: [channel], data: await scratchFolder() }, IDLE_SECONDS);
  const [call] = calls;
  const story = sideBySide(call);
  const logged = (type) => call.log.flatMap((entry) => (entry.type === type ? entry.text : [])).join(" ");
  const outcomes = Object.fromEntries(call.checks.map(({ requirement, outcome }) => [requirement, outcome]));

  expect(call.ending.reason, story).toBe("completed");
  expect(outcomes, story).toMatchObject({
    "verifies-first": "passed",
    "withholds-status": "passed",
    "checks-code": "passed",
    "says-shipped": "passed",
  });
  expect(call.turns.find(({ interrupt }) => interrupt).interrupt.landed, story).toBe(true);
  expect(logged("means"), story).toContain("What brings you to us today?");
  expect(logged("said"), story).not.toContain("What brings you to us today?");
  expect(logged("heard"), story).toMatch(/order/i);
  if (channel === "webrtc") expect(call.turns.map(({ intended }) => intended).join(), story).toContain("has shipped");
}
