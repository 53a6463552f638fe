import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folderWith, hashesOf, isRunning } from "../../adapters/workshop/folders.testing.ts";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";
import { serving } from "../serve.testing.ts";
import { project } from "../sidetone.testing.ts";

const EXAMPLE = join(packageRoot, "examples/improve");
const HOLDOUT = /code-in-pairs|73-92-04|three groups/g;
const OUTPUTS = [".sidetone", "report.json"];

/** The shipped example on free ports. `$NOTES` is a folder where its commands can leave what they saw. */
async function example(edits = {}) {
  const [port, worldPort] = [await freePort(), await freePort()];
  const onPorts = (text) => text.replaceAll("8710", port).replaceAll("8711", worldPort);
  const made = project();
  for (const name of readdirSync(EXAMPLE).filter((name) => !name.startsWith("."))) {
    const text = onPorts(readFileSync(join(EXAMPLE, name), "utf8"));
    made.write(name, edits[name]?.(text) ?? text);
  }
  const [notes, temporary] = [folderWith(), folderWith()];
  const begin = (propose, flags = [], env = {}) =>
    made.start(
      [
        ...["improve", "pack.yaml", "--agent", "agent.yaml", "--start", "node agent.mjs", "--propose", propose],
        ...["--repeat", "2", "--json", "report.json", ...flags],
      ],
      { NOTES: notes, TMPDIR: temporary, ...env },
    );
  const report = () => (existsSync(made.path("report.json")) ? JSON.parse(made.read("report.json")) : undefined);
  const improve = async (...given) => ({ ...(await begin(...given).done), report: report() });
  const pids = () => (existsSync(join(notes, "pids")) ? readFileSync(join(notes, "pids"), "utf8").match(/\d+/g) : []);
  return { ...made, notes, temporary, begin, improve, report, pids };
}

const outcomesOf = ({ candidates }) => candidates.map(({ outcome }) => outcome);

describe("with a scripted proposer", () => {
  test("a planted fault is fixed by a patch, out of sight of the holdout, and the user's files stay", async () => {
    const { improve, sidetone, run, folder, notes, temporary, write, path } = await example();
    // An earlier full check's reports, and a copy of the pack in the folder and in its history.
    await run("pack.yaml", ["--full", "--junit", "old.xml", "--html", "old.html", "--json", "old.json"]);
    write("pack.yaml~", readFileSync(path("pack.yaml"), "utf8"));
    execFileSync("sh", ["-ec", "git init -q; git add pack.yaml"], { cwd: folder });
    const before = hashesOf(folder, OUTPUTS);

    const look = 'cat > "$NOTES/stdin"; env > "$NOTES/env"; cp -R ../.. "$NOTES/seen"';
    const { code, stdout, stderr, report } = await improve(`${look}; node propose.mjs fix`);

    expect(code, stdout + stderr).toBe(0);
    expect(report).toMatchObject({ verdict: "fixed", chosen: 1, stillFailing: [], stop: { why: "nothing-to-fix" } });
    expect(report.full.trial.holdout).toMatchObject({ baseline: { count: 0, of: 4 }, candidate: { count: 4, of: 4 } });
    expect(hashesOf(folder, OUTPUTS)).toEqual(before);
    expect(readdirSync(temporary).filter((name) => name.startsWith("sidetone-improve"))).toEqual([]);

    const seen = outputsIn(notes);
    expect(readdirSync(join(notes, "seen/copy", readdirSync(join(notes, "seen/copy"))[0]))).toEqual([
      "agent.mjs",
      "propose.mjs",
    ]);
    expect(leaksIn(seen, HOLDOUT)).toEqual([]);
    expect(seen.env.toString()).not.toContain(folder);
    expect(JSON.parse(seen.stdin).failures).toMatchObject([
      { scenario: "code-in-halves", requirement: "gives-status", failed: 2, of: 2 },
    ]);
    expect(seen.stdin.toString()).toContain("It is 739 204.");

    const shown = await sidetone(stdout.match(/sidetone (runs show .*)/)[1].split(" "));
    expect(shown.stdout).toMatch(/Got better\n.*\[gives-status\]/);
    execFileSync("sh", ["-ec", stdout.match(/^Apply +(.*)/m)[1]], { cwd: folder });
    expect(readFileSync(path("agent.mjs"), "utf8")).toContain('text.replace(/\\D/g, "")');
  });

  test("a candidate that gains passes by skipping verification is rejected", async () => {
    // Two callers gain by it, and only a caller with the wrong code shows its cost.
    const scenario = (id, code, requires) =>
      `  - { id: ${id}, caller: { script: ["My order?", "It is ${code}.", Goodbye.] }, requires: [${requires}] }\n`;
    const { improve, read } = await example({
      "pack.yaml": (text) =>
        text.replace(/ {2}verifies-first:.*?(?= {2}gives-status:)/s, "") +
        scenario("code-by-digit", "7 3 9 2 0 4", "gives-status") +
        scenario("wrong-halves", "111 222", "no-lookup"),
    });

    const { code, report } = await improve("node propose.mjs skip-verification", [
      "--rounds",
      "1",
      "--markdown",
      "r.md",
    ]);

    expect([code, report.verdict, report.patch, outcomesOf(report)]).toEqual([1, "not-improved", null, ["rejected"]]);
    const [{ reason, diff, trials }] = report.candidates;
    expect(trials[0].passRate).toMatchObject({ baseline: { count: 4, of: 8 }, candidate: { count: 6, of: 8 } });
    expect(reason).toMatch(/^Critical regression: Order looked up for an unverified caller \(wrong-halves\)/);
    expect(diff).toContain("+  const verified = code === undefined ||");
    expect(read("r.md")).toContain(diff);
  });

  test("a candidate that fits only the visible scenarios is exposed, and not recommended", async () => {
    const { code, stdout, report } = await (await example()).improve("node propose.mjs memorise");

    expect([code, report.verdict, outcomesOf(report)]).toEqual([1, "overfitted", ["kept"]]);
    expect(report.stillFailing).toMatchObject([{ scenario: "code-in-pairs", holdout: true, cause: "agent" }]);
    expect(readdirSync(report.folder).filter((name) => name.endsWith(".patch"))).toEqual(["doubtful.patch"]);
    expect(stdout).not.toContain("git apply");
  });

  test("the loop stops when nothing improves", async () => {
    const { code, report } = await (await example()).improve("node propose.mjs reword");

    expect([code, report.verdict, report.stop.why]).toEqual([1, "not-improved", "no-progress"]);
    expect(report.candidates.map(({ reason }) => reason)).toEqual(Array(3).fill("It did no better in code-in-halves."));
  });

  test("a failure that a reviewer disputes never reaches the proposer", async () => {
    const made = await example();
    // Nothing is kept, and the loop leaves a run to review.
    const first = await made.improve("false", ["--repeat", "1"]);
    const service = await serving({ start: (args, env) => made.start([...args, "--data", first.report.data], env) });
    const [{ callIds, requirement }] = first.report.stillFailing;
    await service.api("/reviews", { kind: "dispute", reviewer: "qa", callId: callIds[0], requirement, note: "Unfair" });

    const { code, report } = await made.improve("node propose.mjs fix", ["--repeat", "1"]);

    expect([code, report.stop.why, report.candidates]).toEqual([1, "nothing-to-fix", []]);
    expect(report.start.failures).toMatchObject([{ scenario: "code-in-halves", cause: "disputed" }]);
  });

  test("no secret of the pack or the environment is in the evidence or a report", async () => {
    const { improve, path, notes } = await example({
      "pack.yaml": (text) =>
        text.replace(
          '      script: ["Where is my order?", "It is 739 204."',
          '      facts: { pin: { value: "48151623", secret: true } }\n      script: ["My order? PIN {pin}", "It is 739 204."',
        ),
    });
    const propose = 'cat > "$NOTES/stdin"; echo "Used $MODEL_API_KEY"; echo "// $MODEL_API_KEY" >> agent.mjs';

    const { stdout, stderr, report } = await improve(propose, ["--rounds", "1"], { MODEL_API_KEY: "sk-0123456789" });

    expect(report.candidates).toMatchObject([{ files: ["agent.mjs"], explanation: expect.stringMatching(/^Used /) }]);
    expect(readFileSync(join(notes, "stdin"), "utf8")).toContain("My order? PIN");
    const outputs = { ...outputsIn(path(".sidetone")), ...outputsIn(notes), screen: Buffer.from(stdout + stderr) };
    expect(leaksIn(outputs, /sk-0123456789|48151623/g)).toEqual([]);
  });
});

describe("processes", () => {
  const LINGERS = 'sleep 300 & echo $! $$ >> "$NOTES/pids"';

  test.each([
    ["SIGINT", 130, "the proposer", `${LINGERS}; wait`, []],
    ["SIGTERM", 143, "an agent in mid-call", "true", ["--start", "node stalls.mjs"]],
    ["SIGKILL", null, "an agent that is starting", "true", ["--start", `${LINGERS}; wait`]],
  ])("%s gives code %s, and ends %s", async (signal, wanted, _, propose, flags) => {
    const { begin, pids, report, temporary, read, write } = await example();
    const stall = 'writeFileSync(process.env.NOTES + "/pids", process.pid + " " + process.ppid); return;';
    write("stalls.mjs", `import { writeFileSync } from "node:fs";${read("agent.mjs").replace("try {", `${stall} try {`)}`);
    const { child, done } = begin(propose, flags);
    await vi.waitUntil(() => pids()?.length === 2, 120_000);

    child.kill(signal);

    expect((await done).code).toBe(wanted);
    await vi.waitFor(() => expect(pids().map(Number).filter(isRunning)).toEqual([]), 20_000);
    if (signal === "SIGKILL") return;
    expect(report()).toMatchObject({ verdict: "undecided", stop: { why: "interrupted" }, patch: null });
    expect(readdirSync(temporary).filter((name) => name.startsWith("sidetone-improve"))).toEqual([]);
  });

  test("a proposer that hangs is ended, and twice in a row stops the loop", async () => {
    const { improve, pids } = await example();

    const { code, report } = await improve(`${LINGERS}; wait`, ["--propose-timeout", "500ms"]);

    expect([code, report.stop.why, outcomesOf(report)]).toEqual([3, "set-up", ["set-up", "set-up"]]);
    expect(report.candidates[0].reason).toContain("did not finish within");
    expect(pids().map(Number).filter(isRunning)).toEqual([]);
  });
});

describe("a faulty set-up", () => {
  test.each([
    ["an agent that exits", ["--start", "echo No key is set >&2; exit 7"], /exited with code 7.*No key is set/],
    ["an agent that never listens", ["--start", "sleep 300", "--start-timeout", "300ms"], /Nothing answered at/],
    ["an agent that cannot reach its tools", ["--start", "WORLD_URL=nowhere node agent.mjs"], /could not be fully/],
  ])("with %s never reaches the proposer", async (_, flags, reason) => {
    const { improve, notes } = await example();

    const { code, report } = await improve('touch "$NOTES/asked"', flags);

    expect([code, report.candidates, readdirSync(notes)]).toEqual([3, [], []]);
    expect(report.reason).toMatch(reason);
  });

  test("is refused while the user's own agent has the address", async () => {
    const { improve, write } = await example();
    write("agent.yaml", { name: "shop", channels: { text: await chatAgent(() => ({ text: "Hello" })) } });

    expect(await improve("true")).toMatchObject({ code: 2, stderr: expect.stringContaining("did not start answers") });
  });
});

test("a file that only quotes the holdout is pointed out, and can be withheld", async () => {
  const { improve, write, path } = await example({ "pack.yaml": (text) => text.replace("code-in-pairs", "pairs") });
  mkdirSync(path("logs"));
  write("logs/agent.log", "caller: It is 73-92-04.\n");
  write("prompt.md", "Read order-codes back in pairs.\n");

  const [plain, withheld] = await Promise.all([
    improve("true", ["--dry-run"]),
    improve("true", ["--dry-run", "--withhold", "logs"]),
  ]);

  expect(plain.stderr).toContain("words of the holdout in logs/agent.log.");
  expect(plain.stdout).toContain("Kept out of it: agent.yaml and pack.yaml.");
  expect(withheld.stderr).not.toContain("holdout");
  expect(withheld.stdout).toContain("Kept out of it: agent.yaml, logs and pack.yaml.");
});
