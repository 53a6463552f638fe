import { expect, test } from "vitest";
import { groupBy, sum } from "../../rig/model/collections.ts";
import { killAndResume, killWhileWritingAudio } from "../kills.testing.ts";

const KILLS = 200;
const AUDIO_KILLS = 20;

test(`${KILLS} kills at random moments lose no finished call`, async () => {
  const runs = [];
  let left = KILLS;
  async function lane() {
    while (left > 0) {
      const most = Math.min(left, 10);
      left -= most;
      const run = await killAndResume({ repeat: 15, most, random: Math.random });
      left += most - run.moments.length;
      runs.push(run);
    }
  }
  await Promise.all([lane(), lane()]);

  const moments = runs.flatMap((run) => run.moments);
  const byStatus = [...groupBy(moments, (status) => status)].map(([status, { length }]) => `${length} ${status}`);
  const [calls, interrupted] = [sum(runs, (run) => run.calls), sum(runs, (run) => run.interrupted)];
  console.log(
    `${runs.length} runs, ${calls} calls, ${interrupted} interrupted attempts. Kills: ${byStatus.join(", ")}`,
  );
  expect(moments).toHaveLength(KILLS);
});

test(`${AUDIO_KILLS} kills while audio is written leave no call without its sound`, async () => {
  const orphans = [];
  for (let kill = 0; kill < AUDIO_KILLS; kill++) orphans.push(await killWhileWritingAudio(Math.random));
  console.log(`${orphans.filter(Boolean).length} kills left stray files`);
  expect(orphans.some(Boolean)).toBe(true);
});
