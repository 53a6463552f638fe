// Runs against an agent that passes each cell by chance, steered and compared by the rig's own code.
import { compare } from "../dist/rig/compare/compare.js";
import { deriveSeed, seededRandom } from "../dist/rig/model/random.js";
import { defaultBudget, screeningCourse } from "../dist/rig/workflows/screen.js";

const REQUIREMENTS = ["first", "second"].map((id) => ({
  id,
  expect: id,
  general: true,
  check: { kind: "calls", tool: id },
}));
const STYLES = ["calm", "frustrated", "confused", "hurried"];
const RUNGS = ["text", "spoken", "audio", "sip", "webrtc"];

/** Up to 20 scenarios, then their styles, then their channels. */
function cellsOf(count) {
  return Array.from({ length: count }, (_, index) => ({
    scenario: `s${index % 20}`,
    style: STYLES[Math.floor(index / 20) % 4],
    channel: RUNGS[Math.floor(index / 80)],
    line: "clean",
  }));
}

function call(key, purpose, passRate, random) {
  const failing = random() < passRate ? undefined : REQUIREMENTS[Math.floor(random() * 2)].id;
  const checks = REQUIREMENTS.map(({ id }) => ({ requirement: id, outcome: id === failing ? "failed" : "passed" }));
  const log = {
    job: { caller: {}, channel: { rung: key.channel } },
    health: { maxLateMs: 0 },
    ending: { reason: "completed", by: "caller" },
  };
  // Reply times are skewed, and the same on both sides.
  const hearing = { turns: [{ speaker: "agent", replyMs: 700 - 300 * Math.log(1 - random()) }] };
  return {
    id: "",
    key,
    purpose,
    attempts: [{ log, hearing, assessment: { verdict: failing ? "failed" : "passed", checks } }],
  };
}

function side(id, rates, repeat, random, screens) {
  const cells = cellsOf(rates.length);
  const unique = (axis) => [...new Set(cells.map((cell) => cell[axis]))];
  const scenarios = unique("scenario").map((id) => ({ id, requires: [], caller: { kind: "script", steps: [] } }));
  const pack = { requirements: REQUIREMENTS, scenarios, lines: {} };
  const agent = { channels: unique("channel").map((name) => ({ name, rung: name })) };
  const rateOf = ({ scenario, style, channel }) =>
    rates[Number(scenario.slice(1)) + 20 * STYLES.indexOf(style) + 80 * RUNGS.indexOf(channel)];
  const result = { run: { id, pack, agent, screens, leftOut: [] }, calls: [] };
  const dial = ({ key, purpose }) => result.calls.push(call(key, purpose, rateOf(key), random));
  for (let round = 1; round <= repeat; round++) for (const cell of cells) dial({ key: { ...cell, repeat: round } });
  return { result, dial };
}

/** `how` is `compare`, `baseline` or `against`. `before` and `after` are each cell's true pass rate. */
function trial({ how, before, after = before, baselineRepeat, repeat }, random) {
  const baseline = side("baseline", before, baselineRepeat, random, how === "against");
  const candidate = side("candidate", after, repeat, random, how !== "compare");
  const live = how === "against" ? [candidate, baseline] : [candidate];
  const made = () => live.reduce((total, { result }) => total + result.calls.length, 0);
  if (how !== "compare") {
    const plannedCalls = made();
    const budget = { calls: defaultBudget(plannedCalls) };
    const course = screeningCourse(
      { baseline: how === "against" ? "live" : baseline.result, budget, plannedCalls },
      { nowMs: () => 0 },
    );
    for (;;) {
      const further = course.more(live.map(({ result }) => result));
      if (further.flat().length === 0) break;
      for (const [index, calls] of further.entries()) calls.forEach(live[index].dial);
    }
  }
  return { verdict: compare(baseline.result, candidate.result).comparison.verdict, calls: made() };
}

/** The shares of the trials with each verdict, and their mean number of calls. */
export function simulate(setting, trials, seed) {
  const random = seededRandom(deriveSeed(seed));
  const results = Array.from({ length: trials }, () => trial(setting, random));
  const share = (wanted) => results.filter(({ verdict }) => verdict === wanted).length / trials;
  const calls = results.reduce((total, each) => total + each.calls, 0) / trials;
  return { regressed: share("regressed"), uncertain: share("uncertain"), calls };
}
