import { expect, test } from "vitest";
import { voiceLeg } from "../../../rig/media/voice-leg.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { pushedTextLeg } from "../pushed-text-leg.ts";

/** When a leg dates words that began 1 s after the caller's, and took 4 s. */
async function timeOfWords(legOver) {
  const clock = new VirtualClock();
  let post;
  const listen = (listener) => (post = listener);
  const leg = legOver({ sampleRate: 8000, sendDelayMs: 0, listen, sendText() {}, async hangUp() {} }, clock);
  await leg.act({ type: "text", text: "Where is my order?" });
  await clock.advance(5000);
  post({ type: "text", text: "It has shipped.", tookMs: 4000 });
  await leg.close();
  for await (const event of leg.events) if (event.type === "agent-text") return event.atMs;
}

test("on text, the time that an answer takes to speak is no wait", async () => {
  const options = { hello: "Hello", greetingWaitMs: 0, settleMs: 0 };
  expect(await timeOfWords((wire, clock) => pushedTextLeg(wire, options, clock))).toBe(1000);
});

test("on audio, words belong to the turn that began them, however late their stream is closed", async () => {
  const capabilities = { sends: "text", hears: "audio" };
  expect(await timeOfWords((wire, clock) => voiceLeg(wire, { clock, capabilities }))).toBe(1000);
});
