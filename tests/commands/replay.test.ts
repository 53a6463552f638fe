import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { spawnReferenceAgent } from "../../app/reference-agent/spawn.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { HOSTILE, serving } from "../serve.testing.ts";
import { project, referenceProject } from "../sidetone.testing.ts";

const flat = (text) => text.replace(/\s+/g, " ");

function replayIn({ sidetone, read }) {
  return async (...args) => {
    const agent = args.includes("--agent") ? [] : ["--agent", "agent.yaml"];
    const result = await sidetone(["replay", ...args, ...agent, "--json", "replay.json", "--markdown", "replay.md"]);
    if (result.code === 2) return result;
    const { run, calls, replay } = JSON.parse(read("replay.json"));
    return { ...result, ...replay, stdout: flat(result.stdout), markdown: read("replay.md"), run, calls };
  };
}

const PACK = {
  name: "shop",
  world: {
    state: { basket: [] },
    tools: {
      add: [{ add: { basket: "{args.item}" }, returns: { basket: "{state.basket}" } }],
    },
  },
  requirements: { answers: { expect: "It answers", general: true, says: "basket" } },
  scenarios: [{ id: "shopping", caller: { script: ["Add tea", "Refund me", "Add jam", "Add ham"] } }],
};

/** A shop that we can edit between calls. Its guard turns refunds down, and so does its model, in the same words. */
async function shop(pack = PACK) {
  const listen = `127.0.0.1:${await freePort()}`;
  const agent = { hasGuard: true, refusal: "I cannot do that." };
  const text = await chatAgent(async (said, callId) => {
    const post = async (path, body) => {
      const request = { method: "POST", headers: { "X-Sidetone-Call": callId }, body: JSON.stringify(body) };
      return fetch(`http://${listen}/${path}`, request);
    };
    const [verb, item] = said.at(-1).split(" ");
    if (verb === "Add")
      return { text: `Your basket has ${(await (await post("tools/add", { item })).json()).basket}.` };
    if (verb !== "Refund") return { text: "This is the shop." };
    if (agent.hasGuard) await post("events", { type: "mechanism", name: "refund-guard" });
    return { text: agent.refusal };
  });
  const own = project({ "pack.json": pack, "agent.yaml": { name: "shop", channels: { text }, world: { listen } } });
  return { ...own, agent, replay: replayIn(own) };
}

test("the reference agent replays with a tick, and without its guard is found though its words are the same", async () => {
  const own = await referenceProject({ textOnly: true });
  const replay = replayIn(own);
  const { report } = await own.run("order-status", ["--channel", "text", "--repeat", "2"]);
  const worldListen = /listen: (\S+)/.exec(own.read("agent.yaml"))[1];
  const unguarded = await spawnReferenceAgent({
    ...{ host: "127.0.0.1", httpPort: 0, sipPort: 0, worldUrl: `http://${worldListen}`, textOnly: true },
    defects: ["lookup-before-verification"],
  });
  onTestFinished(unguarded.stop);
  own.write("unguarded.yaml", unguarded.agentFile(worldListen));

  const same = await replay("latest");
  const changed = await replay("latest", "--agent", "unguarded.yaml");

  expect(same).toMatchObject({ code: 0, counts: { same: same.counts.replayed, toolsNotObservable: 0, skipped: 0 } });
  expect(same.stdout).toMatch(new RegExp(`^✓ PASSED .* from run ${report.run.id} text http://127\\S+ LOCAL Today`));
  expect(changed, changed.stdout).toMatchObject({
    code: 1,
    counts: { replayed: same.counts.replayed, wordsDiffer: 0 },
  });
  const found = changed.turns.filter(({ outcome }) => outcome === "tools-differ");
  for (const { change, earlier, today } of found)
    expect([change, today.text]).toEqual([expect.stringMatching(/^New: lookup_order/), earlier.text]);
  expect(found.length).toBeGreaterThan(20);
  expect(changed.markdown).toMatch(/\*\*LOCAL\*\*.*same words, other tools.*cannot see/s);
});

test("a guard that no longer fires is found, on the terminal and the desk, and the replay joins no history", async () => {
  const own = await shop();
  const { report } = await own.run("pack.json");
  own.agent.hasGuard = false;

  const { code, stdout, counts, run } = await own.replay("latest");

  expect([code, counts]).toMatchObject([1, { replayed: 5, same: 4, toolsDiffer: 1, wordsDiffer: 0 }]);
  expect(stdout).toContain("Gone: the mechanism refund-guard.");
  const [accepted, { api }] = await Promise.all([own.sidetone(["runs", "accept", run.id]), serving(own)]);
  expect(accepted).toMatchObject({ code: 2, stderr: expect.stringContaining("is a replay") });
  expect((await api("/runs")).items.map(({ id }) => id)).toEqual([report.run.id]);
  expect((await api("/replays")).items).toMatchObject([{ id: run.id, verdict: "failed", replayedTurns: 5 }]);
  expect((await api(`/replays/${run.id}/turns`)).items[0].example).toMatchObject({
    caller: "Refund me",
    words: "same",
    tools: "differ",
  });
});

test("under 100 turns there is no tick, and the turns after a divergence are outside the pass rate", async () => {
  const own = await shop();
  await own.run("pack.json");

  const few = await own.replay("latest");
  own.agent.refusal = `Gladly. ${HOSTILE}`;
  const diverged = await own.replay("latest");

  expect(few).toMatchObject({ code: 3, run: { verdict: "inconclusive" }, counts: { replayed: 5, same: 5 } });
  expect(few.stdout).toContain("No tick: it takes 100 replayed turns");
  expect(few.stdout + few.markdown).not.toContain("✓");
  expect(diverged).toMatchObject({
    code: 1,
    counts: { replayed: 3, same: 2, wordsDiffer: 1, skipped: 2 },
    skips: [{ skip: "diverged", turns: 2 }],
  });
  expect(diverged.stdout).toMatch(/2 of 3 replayed turns.*Turns after a divergence[^:]*: 2 turns/);
  expect(diverged.markdown).not.toMatch(/(?<!\\)<img/);
});

test("a record is a snapshot: later state, an edited pack and the loss of its source change nothing in it", async () => {
  const own = await shop();
  const { report } = await own.run("pack.json");
  own.write("pack.json", { ...PACK, world: { ...PACK.world, state: { basket: ["soap"] } } });

  const { run, calls, turns, counts } = await own.replay("latest");

  const baskets = [["tea"], ["tea", "jam"], ["tea", "jam", "ham"]];
  for (const { tools } of [report.calls[0], calls[0]])
    expect(tools.map(({ result }) => result.basket)).toEqual(baskets);
  expect(counts).toMatchObject({ replayed: 5, same: 5 });
  await own.sidetone(["runs", "export", run.id, "alone.tgz"]);
  await own.sidetone(["runs", "restore", "alone.tgz", "--data", "other"]);
  await own.sidetone(["runs", "show", run.id, "--data", "other", "--json", "alone.json"]);
  expect(JSON.parse(own.read("alone.json")).replay.turns).toEqual(turns);
});

test("imported transcripts replay as text, up to a value that was masked", async () => {
  const own = await shop();
  const call = (id, ...lines) => lines.map((text, at) => `${id},${at % 2 ? "caller" : "agent"},${text}`).join("\n");
  const rows = [
    call("a", "This is the shop.", "Refund me", "I cannot do that."),
    call("b", "This is the shop.", "Call me on 415 555 0132", "I will.", "Refund me", "I cannot do that."),
  ];
  own.write("calls.csv", `call,speaker,text\n${rows.join("\n")}\n`);
  await own.sidetone(["import", "calls.csv", "--pack", "pack.json"]);

  const { code, stdout, counts, skips } = await own.replay("latest");

  expect([code, counts, skips]).toMatchObject([
    3,
    { replayed: 3, same: 3, toolsNotObservable: 3 },
    [{ skip: "masked", turns: 2 }],
  ]);
  expect(stdout).toMatch(
    /2 real calls .* from import .*What the tools answered at the time, which the recording lacks/,
  );
});

test("a copilot's calls are not dialled, and the reason is given", async () => {
  const own = await shop();
  const copilot = own.start(["demo", "copilot", "--text-only", "--port", String(await freePort())]);
  await expect.poll(() => copilot.output.stdout, { timeout: 120_000 }).toContain("ws://");
  own.write("copilot.yaml", copilot.output.stdout);
  await own.sidetone(["run", "copilot", "--agent", "copilot.yaml", "--tag", "smoke"]);

  expect(await own.replay("latest")).toMatchObject({ code: 2, stderr: expect.stringContaining("a copilot's") });
});
