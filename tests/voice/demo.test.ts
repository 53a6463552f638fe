import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cut } from "../../rig/audio/clip.ts";
import { levelDb } from "../../rig/audio/level.ts";
import { decodeWav } from "../../rig/audio/wav.ts";
import { ALL_RUNGS, failedChecks, project } from "../sidetone.testing.ts";

// A first run also fetches the models and synthesises both sides' sentences.
test("the demo finds its planted fault, and names the scenario, rung and turn", { timeout: 20 * 60_000 }, async () => {
  const { sidetone, read, path } = project();
  const { code, stdout } = await sidetone(["demo"]);
  const report = JSON.parse(read(".sidetone/demo/report.json"));

  expect(code, stdout).toBe(0);
  expect(report.calls.map(({ rung }) => rung)).toEqual(ALL_RUNGS);
  expect(failedChecks(report)).toEqual(["order-shipped sip greets"]);
  expect(stdout).toMatch(
    /Lowest failing rung: sip[\s\S]*order-shipped on sip, turn 0[\s\S]*report\.html#call=\w+&turn=0/,
  );

  for (const { recording, turns } of report.calls.filter(({ rung }) => ALL_RUNGS.slice(2).includes(rung))) {
    const [caller, agent] = decodeWav(readFileSync(join(path(".sidetone/demo"), recording)));
    for (const turn of turns) {
      const [own, other] = (turn.speaker === "caller" ? [caller, agent] : [agent, caller]).map((side) =>
        cut(side, turn),
      );
      expect(levelDb(own.samples)).toBeGreaterThan(levelDb(other.samples));
    }
  }
});
