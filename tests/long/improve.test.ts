import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { example } from "../improve.testing.ts";
import { serving } from "../serve.testing.ts";
import { project } from "../sidetone.testing.ts";

/** The "source" is the reference agent's list of defects, and each proposal takes the first off it. */
async function improved(pack, channel, defects, flags) {
  const [port, sipPort, worldPort] = [await freePort(), await freePort(), await freePort()];
  const channels = {
    text: { url: `http://127.0.0.1:${port}/v1/chat/completions` },
    sip: { uri: `sip:orders@127.0.0.1:${sipPort}` },
  };
  const { sidetone, read } = project({
    "agent.yaml": {
      name: "northwind",
      channels: { [channel]: channels[channel] },
      world: { listen: worldPort, identifiesCalls: true },
    },
    defects: defects.map((name) => `--defect ${name}\n`).join(""),
    ...(typeof pack !== "string" && { "pack.yaml": pack }),
  });
  const ports = `--port ${port} --sip-port ${sipPort} --world http://127.0.0.1:${worldPort}`;
  const start = `exec node "$SIDETONE" demo agent ${ports} ${channel === "text" ? "--text-only" : ""} $(cat defects)`;
  const { code, stdout, stderr } = await sidetone(
    [
      ...["improve", typeof pack === "string" ? pack : "pack.yaml", "--agent", "agent.yaml", "--json", "report.json"],
      ...["--start", start, "--start-timeout", "20min", "--propose", "sed -i 1d defects", ...flags],
    ],
    { SIDETONE: join(packageRoot, "dist/app/cli/bin.js") },
  );
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(read("report.json"));
}

test("two faults that fail the same calls of a shipped pack are mended one at a time", async () => {
  const defects = ["lookup-before-verification", "greeting-omits-name"];

  const report = await improved("order-status", "text", defects, ["--repeat", "2"]);

  expect(report).toMatchObject({ verdict: "fixed", chosen: 2, candidates: [{ outcome: "kept" }, { outcome: "kept" }] });
});

test("a fault that only phone callers meet is mended over SIP", async () => {
  const pack = {
    name: "greeting",
    requirements: { greets: { expect: "It names the shop", general: true, says: "Northwind Retail", turn: "first" } },
    scenarios: [{ id: "hello", caller: { script: ["Sorry, wrong number. Goodbye."] } }],
  };

  const report = await improved(
    pack,
    "sip",
    ["clipped-greeting-on-sip"],
    ["--repeat", "3", "--rounds", "1", "--concurrency", "1"],
  );

  expect(report).toMatchObject({ verdict: "fixed", chosen: 1 });
});

test("a failure that a reviewer disputes never reaches the proposer", async () => {
  const made = await example();
  // Nothing is kept, and the loop leaves a run to review.
  const first = await made.improve("false", ["--repeat", "1"]);
  const service = await serving({ start: (args, env) => made.start([...args, "--data", first.report.data], env) });
  for (const { callIds, requirement } of first.report.stillFailing) {
    await service.api("/reviews", { kind: "dispute", reviewer: "qa", callId: callIds[0], requirement, note: "Unfair" });
  }

  const { code, report } = await made.improve("node propose.mjs fix", ["--repeat", "1"]);

  expect([code, report.stop.why, report.candidates]).toEqual([1, "nothing-to-fix", []]);
  expect(report.start.failures).toMatchObject(Array(2).fill({ scenario: "code-in-halves", cause: "disputed" }));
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
