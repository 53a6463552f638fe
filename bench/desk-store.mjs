// A big store for bench/desk.mjs: real calls to the reference agent, copied into a history of nightly runs.
import { writeFileSync } from "node:fs";
import { openStore } from "../dist/adapters/store/sqlite-store.js";
import { newCallId, newRunId } from "../dist/app/ids.js";
import { cellId } from "../dist/rig/compare/cells.js";
import { groupBy } from "../dist/rig/model/collections.js";
import { seededRandom } from "../dist/rig/model/random.js";
import { phoneReferenceAgent } from "./reference-run.mjs";

const VOICE_SCENARIOS = ["order-shipped", "wrong-code-then-right", "asks-for-refund"];
const NIGHTLY_CALLS = 200;
const FLAKY_SHARE = 0.03;
const DAY_MS = 86_400_000;

/** The whole pack on text and a few scenarios on the other channels, once healthy and once with two faults. */
async function makeOriginals(data, channels) {
  for (const defects of [[], ["lookup-before-verification", "greeting-omits-name"]]) {
    for (const channel of channels) {
      const textOnly = channel === "text";
      const scenarios = textOnly ? undefined : VOICE_SCENARIOS;
      await phoneReferenceAgent({ defects, textOnly }, { data, channels: [channel], scenarios });
    }
  }
}

/** `calls` in all. The last two runs each hold a tenth of them: the baseline, and a candidate with one cell broken. */
export async function buildStore(data, calls, channels) {
  await makeOriginals(data, channels);
  const store = openStore(data);
  const originals = store.catalogue
    .runs()
    .toReversed()
    .map(({ id }) => store.loadRun(id));
  const cells = [
    ...groupBy(
      originals.flatMap((each) => each.calls),
      ({ key }) => cellId(key),
    ).values(),
  ];
  const byChannel = [...groupBy(cells, ([{ key }]) => key.channel).values()];
  const called = originals.slice(0, channels.length).map(({ run }) => run);
  const agent = { ...called[0].agent, channels: called.flatMap((run) => run.agent.channels) };
  const speech = called.find((run) => run.speech)?.speech;
  const random = seededRandom(1);

  function copy(size, date, version, broken) {
    // Each channel has an equal share, so that most of the bytes are of voice calls.
    const made = Array.from({ length: size }, (_, index) => {
      const [own, place] = [byChannel[index % byChannel.length], Math.floor(index / byChannel.length)];
      const [healthy, faulty] = own[place % own.length];
      const isBroken = broken && healthy.key.scenario === broken;
      const { key, attempts } = isBroken || random() < FLAKY_SHARE ? faulty : healthy;
      return { id: newCallId(), key: { ...key, repeat: 1 + Math.floor(place / own.length) }, ...attempts.at(-1) };
    });
    const [id, startedAt] = [newRunId(date), date.toISOString()];
    const run = { ...called[0], id, startedAt, endedAt: startedAt, speech, unselectedChannels: [], launch: undefined };
    // With no audio to write, `addAttempt` has done its work when it returns.
    return Promise.all(
      store.together(() => {
        store.startRun({ ...run, agent: { ...agent, version }, requested: made.map(({ id, key }) => ({ id, key })) });
        return made.map(({ id: callId, key, log, hearing, assessment }) =>
          store.addAttempt(id, { ...log, attempt: 1, job: { ...log.job, id: callId, key } }, hearing, assessment),
        );
      }),
    ).then(() => id);
  }

  const bigCalls = Math.round(calls / 10);
  const nights = Math.ceil((calls - 2 * bigCalls) / NIGHTLY_CALLS);
  for (let night = nights; night > 0; night--) {
    await copy(NIGHTLY_CALLS, new Date(Date.now() - night * DAY_MS), `1.${Math.floor((nights - night) / 7)}`);
  }
  const baselineId = await copy(bigCalls, new Date(), "2.0");
  store.accept({ runId: baselineId, acceptedAt: new Date().toISOString() });
  await copy(bigCalls, new Date(), "2.1", VOICE_SCENARIOS[0]);
  store.close();
}

/** What was said in the newest run, as JSON Lines for `sidetone import`. */
export function writeTranscripts(data, file) {
  const store = openStore(data);
  const { calls } = store.loadRun(store.catalogue.runs()[0].id);
  store.close();
  const rows = calls.flatMap(({ id, attempts }) =>
    attempts[0].hearing.turns.map(({ speaker, text }) => JSON.stringify({ call: id, speaker, text })),
  );
  writeFileSync(file, rows.join("\n"));
}
