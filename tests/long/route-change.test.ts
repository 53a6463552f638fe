// The recipe in docs/route-change.md. Each route is a Kamailio and an rtpengine of its own, before one reference agent.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { packageRoot } from "../../app/package-root.ts";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "../interop/kamailio.testing.ts";
import { installPeers } from "../interop/peers.testing.ts";
import { startRelay } from "../interop/relay.testing.ts";
import { referenceProject, troubles } from "../sidetone.testing.ts";

beforeAll(() => installPeers(KAMAILIO_PACKAGES));

const RELAY_PORT = 9200;
const PACK = /```yaml\n(# pack\.yaml\n.*?)```/s.exec(
  readFileSync(join(packageRoot, "docs/route-change.md"), "utf8"),
)[1];

const portOf = async (options) => (await startKamailio({ rtpengine: "plain", ...options })).ports.udp;

/** `routesTo` gives the SIP ports of the old route and the new, from the agent's address. */
async function qualify(routesTo, flags) {
  const { run, read, write } = await referenceProject();
  const agent = parse(read("agent.yaml"));
  const ports = await Promise.all(routesTo(agent.channels.sip.uri.split("@")[1]));
  const [old, fresh] = ports.map((port) => ({ rung: "sip", uri: `sip:orders@127.0.0.1:${port}`, ...ACCOUNT }));
  write("agent.yaml", { ...agent, channels: { old, new: fresh } });
  write("pack.yaml", PACK);
  const { code, report, stdout, stderr } = await run("pack.yaml", ["--channel", "new", "--against", "old", ...flags]);
  console.log(stdout);
  expect(report, stderr).toBeDefined();
  return { code, report, stdout, comparison: report.comparison };
}

test("an identical route passes, and so does the control", async () => {
  const { code, report, comparison } = await qualify(
    (callee) => [portOf({ callee }), portOf({ callee })],
    ["--repeat", "8"],
  );

  expect(troubles(report)).toEqual([]);
  expect(comparison).toMatchObject({ verdict: "unchanged", movements: [], control: { movements: [] } });
  expect(code).toBe(0);
});

test("a route that adds 100 ms each way is caught, and the delay named, though every call passes", async () => {
  async function further(callee) {
    await startRelay({ port: RELAY_PORT, peerPort: await portOf({ callee }), delayMs: 100 });
    return RELAY_PORT;
  }
  const { code, report, comparison } = await qualify(
    (callee) => [portOf({ callee }), further(callee)],
    ["--repeat", "3", "--no-control"],
  );

  expect(troubles(report)).toEqual([]);
  expect(comparison.verdict).toBe("regressed");
  // Replies vary far more than round trips, so this many calls need not settle them.
  const titles = comparison.movements.map(({ title }) => title).filter((title) => !/reply/i.test(title));
  expect(titles).toEqual(["Round trip rose"]);
  const { difference } = comparison.channels[0].measures.find(({ measure }) => measure === "roundTripMs");
  expect(Math.abs(difference.estimate - 200)).toBeLessThan(30);
  expect(code).toBe(1);
});

test("a route that drops keys is caught, and the keys are named", async () => {
  const { code, comparison, stdout } = await qualify(
    (callee) => [portOf({ callee }), portOf({ callee, blocksKeys: true })],
    ["--repeat", "2", "--no-control"],
  );

  expect(comparison.verdict).toBe("regressed");
  expect(comparison.movements.filter(({ of }) => of === "outcome")).toMatchObject([
    { change: "regressed", requirements: ["takes-keys"], cells: [{ scenario: "keys", channel: "new" }] },
  ]);
  expect(stdout.replace(/\s+/g, " ")).toContain("It is only in calls where the caller presses keys.");
  expect(code).toBe(1);
});

test("two routes that reach nobody are not taken for no regression", async () => {
  const { code, comparison } = await qualify(() => [portOf(), portOf()], ["--repeat", "8"]);

  expect(comparison).toMatchObject({
    verdict: "uncertain",
    doubts: [{ of: "dead-channel", detail: expect.stringMatching(/on either side.*404/) }],
  });
  expect(code).toBe(3);
});
