import { describe, expect, onTestFinished, test } from "vitest";
import { CHANNELS } from "../../adapters/channels/contract-agents.testing.ts";
import { until } from "../../adapters/channels/servers.testing.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { levelDb } from "../../rig/audio/level.ts";
import { tone } from "../../rig/conduct/tone-speech.testing.ts";
import { createLine } from "./line.ts";

const FRAMES = 60;
const voiced = CHANNELS.filter(({ protocol, rung }) => protocol.capabilities(rung).sends === "audio");

/** A real wire, and all the audio that reaches its far end. */
async function connect({ protocol, rung, listen }) {
  const arrived = [];
  let far;
  const onCall = async (incoming) => {
    far = await incoming.answer();
    far.listen((input) => (input.type === "stream" || input.type === "packet") && arrived.push(input));
  };
  const settings = protocol.settings.parse((await listen({ will: "answer", onCall })).settings);
  const dial = await protocol.load();
  const target = { rung, settings, callId: "call", from: "+15550100123" };
  const wire = await dial(target, { clock, signal: new AbortController().signal });
  onTestFinished(() => wire.hangUp());
  await until(() => expect(far).toBeDefined());
  onTestFinished(() => far.hangUp());
  return { wire, arrived, bedRate: protocol.sampleRate(settings) };
}

describe.each(voiced)("over $name", (channel) => {
  test("the far end meets the line's losses, reordering and pause", async () => {
    const { wire, arrived, bedRate } = await connect(channel);
    const line = createLine({ loss: { share: 0.2 }, reorderShare: 0.2 }, wire, 1, clock);
    const frame = tone(500, 20, wire.sampleRate);
    const kept = Array.from({ length: FRAMES }, (_, index) => line.send(frame, index).some(Boolean));
    line.change({ packets: "none" });
    for (let index = FRAMES; index < 2 * FRAMES; index++) line.send(frame, index);
    line.change({});
    line.send(frame, 2 * FRAMES);
    const keptIndexes = kept.flatMap((isKept, index) => (isKept ? index : []));

    expect(wire.sampleRate).toBe(bedRate);
    expect(keptIndexes.length).toBeLessThan(FRAMES - 5);
    if (wire.carrier === "stream") {
      await until(() => expect(arrived.map(({ samples }) => levelDb(samples) > -40)).toEqual([...kept, true]));
      return;
    }
    await until(() => expect(arrived).toHaveLength(keptIndexes.length + 1));
    const { packet: last, decoder } = arrived.at(-1);
    const numbers = arrived.map(({ packet }) => FRAMES - (last.sequence - packet.sequence));
    const sorted = numbers.toSorted((a, b) => a - b);
    const { packet: beforePause } = arrived[numbers.indexOf(keptIndexes.at(-1))];

    expect(sorted).toEqual([...keptIndexes, FRAMES]);
    expect(numbers).not.toEqual(sorted);
    expect((50 * ((last.timestamp - beforePause.timestamp) >>> 0)) / decoder.clockRate).toBe(
      2 * FRAMES - keptIndexes.at(-1),
    );
  });
});
