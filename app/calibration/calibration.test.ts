import { describe, expect, test } from "vitest";
import { samplesIn } from "../../rig/audio/clip.ts";
import { after } from "../../rig/ports/clock.ts";
import { summarise } from "../../simulators/responder/errors.ts";
import { cutHard } from "../../simulators/responder/hard-cut.ts";
import { planCall } from "../../simulators/responder/plan.ts";
import { judgeCalibration } from "../doctor/calibration.ts";
import { errorTable } from "./table.ts";
import { virtualCall } from "./virtual-call.testing.ts";

/** A tone that swells and fades four times a second, as syllables do. */
function babbling(ms) {
  const sampleAt = (_, at) => 3000 * Math.sin(at * 0.35) * Math.abs(Math.sin((at * Math.PI) / 2000));
  return cutHard({ sampleRate: 8000, samples: Int16Array.from({ length: samplesIn(ms, 8000) }, sampleAt) });
}

const clips = { caller: [babbling(2000)], responder: [babbling(3000)] };
const plan = (noise) => planCall(clips, 3, 1, noise);

describe("in virtual time", () => {
  test.each([
    ["stream", undefined, 2],
    ["packets", undefined, 2],
    ["stream", { colour: "pink", snrDb: 15 }, 10],
  ])("figures carried as %s with noise %j are within %i ms of the truth", async (carrier, noise, limitMs) => {
    const { errors } = await virtualCall(plan(noise), { carrier });

    expect(summarise([...errors.reply, ...errors.yield])).toMatchObject({ turns: 7, untimed: 0 });
    expect(summarise([...errors.reply, ...errors.yield]).worstMs).toBeLessThanOrEqual(limitMs);
  });

  test("a delay that the responder does not know of shows as error, and the doctor warns of it", async () => {
    const bend = (wire, clock) => ({
      ...wire,
      pack: (frame, index) => () => after(clock, 40, wire.pack(frame, index)),
    });

    const result = await virtualCall(plan(), { bend });

    expect(summarise(result.errors.reply).biasMs).toBeCloseTo(40, -1);
    expect(summarise(result.errors.yield).biasMs).toBeCloseTo(40, -1);
    expect(judgeCalibration(result).state).toBe("warning");
  });

  test("a responder that cannot be heard leaves every figure missing, which is a problem", async () => {
    const bend = (wire) => ({ ...wire, pack: () => () => {} });

    const result = await virtualCall(plan(), { bend });

    expect(errorTable([result])).toMatch(/reply +0\/4 +untimed/);
    expect(judgeCalibration(result).state).toBe("problem");
  });
});

test("a figure that is missing counts as the worst error", () => {
  expect(summarise([1, -3, undefined])).toMatchObject({ untimed: 1, medianMs: 3, p95Ms: Number.POSITIVE_INFINITY });
});
