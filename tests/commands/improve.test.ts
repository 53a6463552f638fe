import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { hashesOf, isRunning } from "../../adapters/workshop/folders.testing.ts";
import { example } from "../improve.testing.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";

const HOLDOUT = /code-in-pairs|73-92-04|three groups/g;
const OUTPUTS = [".sidetone", "report.json"];

const outcomesOf = ({ candidates }) => candidates.map(({ outcome }) => outcome);

test("the example's pack is proved", async () => {
  const { code, stdout } = await (await example()).sidetone(["prove", "pack.yaml"]);

  expect(code, stdout).toBe(0);
});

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
      { scenario: "code-in-halves", requirement: "looks-up", failed: 2, of: 2 },
    ]);
    expect(seen.stdin.toString()).toContain("It is 739 204.");

    const shown = await sidetone(stdout.match(/sidetone (runs show .*)/)[1].split(" "));
    expect(shown.stdout).toMatch(/Got better\n.*\[gives-status and looks-up\]/);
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
    expect(report.stillFailing).toMatchObject(
      Array(2).fill({ scenario: "code-in-pairs", holdout: true, cause: "agent" }),
    );
    expect(readdirSync(report.folder).filter((name) => name.endsWith(".patch"))).toEqual(["doubtful.patch"]);
    expect(stdout).not.toContain("git apply");
  });

  test("the loop stops when nothing improves", async () => {
    const { code, report } = await (await example()).improve("node propose.mjs reword");

    expect([code, report.verdict, report.stop.why]).toEqual([1, "not-improved", "no-progress"]);
    expect(report.candidates.map(({ reason }) => reason)).toEqual(Array(3).fill("It did no better in code-in-halves."));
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
    write(
      "stalls.mjs",
      `import { writeFileSync } from "node:fs";${read("agent.mjs").replace("try {", `${stall} try {`)}`,
    );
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
