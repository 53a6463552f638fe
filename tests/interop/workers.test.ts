import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { composeConfig } from "../compose.testing.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";
import { project, troubles } from "../sidetone.testing.ts";
import { holdersIn, startValkey, startWorker, tapOn, useTool } from "../workers.testing.ts";

const PACK = `
name: bank
world:
  tools:
    verify: { when: { pin: "73920486" }, returns: { ok: true } }
requirements:
  checks: { expect: The PIN is checked, general: true, calls: verify, with: { pin: "73920486" } }
  confirms: { expect: The caller is told, general: true, says: verified }
scenarios:
  - id: pin
    caller:
      facts: { pin: { value: "73920486", as: digits, secret: true } }
      script: ["It is {pin}."]
`;
const THINKING_MS = 100;
/** An id in letters, since digits that are like a PIN are masked. */
const spelt = (id) =>
  Buffer.from(id)
    .toString("hex")
    .replace(/\d/g, (digit) => "GHJKLMNPQR"[digit]);

test("a run is spread over two workers whose clocks differ, and Valkey sees no secret and keeps no key", async () => {
  const valkey = await startValkey();
  const tap = await tapOn(valkey);
  const listen = `127.0.0.1:${await freePort()}`;
  const seen = { tokens: new Set(), live: 0, most: 0 };
  const text = await chatAgent(async (said, callId, response) => {
    if (said.length === 1) return { text: "Your PIN?" };
    seen.tokens.add(response.req.headers.authorization);
    seen.most = Math.max(seen.most, ++seen.live);
    await sleep(THINKING_MS);
    const { ok } = await useTool(listen, "verify", { pin: /\d+/.exec(said[1])[0], call: spelt(callId) }, callId);
    await sleep(THINKING_MS);
    seen.live--;
    return { text: ok ? "You are verified." : "That is wrong." };
  });
  const channels = { text: { ...text, headers: { authorization: "Bearer ${AGENT_TOKEN}" } } };
  const agent = { name: "bank", world: { listen, identifiesCalls: true }, channels };
  const { run, sidetone, folder } = project({ "pack.yaml": PACK, "agent.yaml": agent });
  const flags = ["--label", "EU", "--concurrency", "2"];
  const workers = await Promise.all([
    startWorker(tap, "north", { flags, env: { AGENT_TOKEN: "token-of-north" }, aheadMs: 3_600_000 }),
    startWorker(tap, "south", { flags, env: { AGENT_TOKEN: "token-of-south" }, aheadMs: -5000 }),
    startWorker(tap, "bare", { flags }),
    startWorker(tap, "west", { env: { AGENT_TOKEN: "token-of-west" } }),
  ]);

  const asked = ["--repeat", "9", "--concurrency", "3", "--label", "eu", "--html", "report.html"];
  const { report, code, stdout, stderr } = await run("pack.yaml", asked, { SIDETONE_QUEUE: tap.url });

  expect([code, troubles(report)], stderr).toEqual([0, []]);
  expect(holdersIn(report)).toEqual(["north", "south"]);
  expect(stderr).toContain("The worker bare cannot hold these calls. AGENT_TOKEN is not set");
  expect([...seen.tokens].sort()).toEqual(["Bearer token-of-north", "Bearer token-of-south"]);
  expect(seen.most).toBeLessThanOrEqual(3);
  for (const { id, tools, turns, workers } of report.calls) {
    const [{ clockErrorMs, ...worker }] = workers;
    expect([worker, tools]).toMatchObject([{ attempt: 1, labels: ["eu"] }, [{ args: { call: spelt(id) } }]]);
    const leastMs = THINKING_MS - clockErrorMs - 3;
    expect(tools[0].atMs - turns.at(-2).startMs).toBeGreaterThan(leastMs);
    expect(turns.at(-1).startMs - tools[0].atMs).toBeGreaterThan(leastMs);
  }
  const [{ id, workers: held }] = report.calls;
  expect((await sidetone(["runs", "show", id])).stdout).toContain(`Held by the worker ${held[0].name} (eu).`);

  for (const { child } of workers) child.kill("SIGTERM");
  const logs = await Promise.all(workers.map(({ done }) => done));
  expect(logs.map(({ code }) => code)).toEqual([143, 143, 143, 143]);
  const queue = tap.bytes();
  expect(leaksIn({ queue }, new RegExp(id, "g"))).not.toEqual([]);
  expect(leaksIn({ queue }, /73920486|token-of|verified/g)).toEqual([]);
  const outputs = { ...outputsIn(folder), stdout, stderr, logs: logs.map(({ stderr }) => stderr).join() };
  expect(leaksIn(outputs, /73920486|token-of|ss-5521/g)).toEqual([]);
  expect((await valkey.lives()).filter(({ leftMs }) => leftMs === -1)).toEqual([]);
});

test("Compose accepts docker-compose.yml once it has its secrets, and publishes ports on loopback only", () => {
  expect(() => composeConfig({ QUEUE_PASSWORD: "a" })).toThrow(/SIDETONE_TOKEN.*Set it in \.env/);
  expect(() => composeConfig({ SIDETONE_TOKEN: "a" })).toThrow(/QUEUE_PASSWORD.*Set it in \.env/);

  const services = Object.values(composeConfig({ QUEUE_PASSWORD: "a", SIDETONE_TOKEN: "a" }).services);

  expect(services.filter(({ healthcheck }) => healthcheck)).toHaveLength(5);
  expect(services.flatMap(({ ports = [] }) => ports).map(({ host_ip }) => host_ip)).toEqual(["127.0.0.1", "127.0.0.1"]);
});
