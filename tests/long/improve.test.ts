import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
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

  const report = await improved(pack, "sip", ["clipped-greeting-on-sip"], ["--repeat", "3", "--rounds", "1", "--concurrency", "1"]);

  expect(report).toMatchObject({ verdict: "fixed", chosen: 1 });
});
