// What goes through workers, and what a person is told when it cannot.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newIdentity } from "../../adapters/queue/seal.ts";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { decodeMonoWav, encodeWav } from "../../rig/audio/wav.ts";
import { leaksIn, outputsIn } from "../leaks.testing.ts";
import { eventually, serving, stallingProject } from "../serve.testing.ts";
import { project, referenceProject, troubles } from "../sidetone.testing.ts";
import { holdersIn, startValkey, startWorker, until } from "../workers.testing.ts";

async function twoWorkers(flags = []) {
  const valkey = await startValkey();
  await Promise.all(["one", "two"].map((name) => startWorker(valkey, name, { flags: ["--concurrency=1", ...flags] })));
  return { SIDETONE_QUEUE: valkey.url };
}

/** Runs pack.yaml, and takes these files away once the workers have been sent the run. */
async function runWithout({ start, path, read }, files, flags, env) {
  const run = start(["run", "pack.yaml", "--agent", "agent.yaml", "--json", "report.json", ...flags], env);
  await until(() => run.output.stderr.includes("Calling through") || run.child.exitCode !== null, 600_000);
  for (const file of files) rmSync(path(file));
  const { stderr } = await run.done;
  expect(existsSync(path("report.json")), stderr).toBe(true);
  return JSON.parse(read("report.json"));
}

test("SIP calls are held by two workers, with clips and noise that are sent to them, and their recordings come back", async () => {
  const env = await twoWorkers();
  const own = await referenceProject();
  cpSync(join(packageRoot, "audio-fixtures/clips/cough-1.wav"), own.path("cough.wav"));
  cpSync(join(packageRoot, "audio-fixtures/beds/car.wav"), own.path("car.wav"));
  own.write("pack.yaml", {
    name: "sent",
    lines: { car: { noise: { file: "car.wav", snr: "30dB" } } },
    requirements: { asks: { expect: "It asks for the code", general: true, says: "code" } },
    scenarios: [{ id: "coughs", caller: { script: ["Where is my order?", { play: "cough.wav" }] } }],
  });

  const flags = ["--channel=sip", "--line=car", "--repeat=4", "--transcribe-after"];
  const report = await runWithout(own, ["cough.wav", "car.wav"], flags, env);

  expect([troubles(report), holdersIn(report)]).toEqual([[], ["one", "two"]]);
  for (const { recording, network, turns } of report.calls) {
    expect(own.read(recording)).toMatch(/^RIFF/);
    expect(network.fromAgent.packets).toBeGreaterThan(100);
    expect(turns.filter(({ speaker }) => speaker === "caller")).toHaveLength(2);
  }
});

test("a copilot is played its conversation by workers, from a script or from a recording that is sent to them", async () => {
  const env = await twoWorkers();
  const own = project();
  const copilot = own.start(["demo", "copilot", "--port", "0"]);
  await until(() => copilot.output.stdout.includes("channels"), 600_000);
  own.write("agent.yaml", copilot.output.stdout);

  const { report } = await own.run("copilot", ["--scenario=damaged-item"], env);
  expect([troubles(report), holdersIn(report)]).toEqual([[], ["one", "two"]]);

  const { sampleRate, samples } = decodeMonoWav(readFileSync(join(packageRoot, "audio-fixtures/route/answer-1.wav")));
  writeFileSync(own.path("talk.wav"), encodeWav(sampleRate, [samples, new Int16Array(samples.length)]));
  const conversation = {
    recording: "talk.wav",
    script: [{ customer: "Eight yellow boxes fell off the shelf. You said.", at: "0s", end: "3.2s" }],
  };
  own.write("pack.yaml", {
    name: "recorded",
    requirements: { quiet: { expect: "No card comes", general: true, staysSilent: true } },
    scenarios: [{ id: "nothing", conversation }],
  });
  rmSync(own.path("report.json"));
  const recorded = await runWithout(own, ["talk.wav"], ["--channel=audio", "--repeat=3"], env);
  expect([troubles(recorded), holdersIn(recorded)]).toEqual([[], ["one", "two"]]);
});

test("qualify and the service's checks use the workers with the project's label, and keep no password", async () => {
  const { SIDETONE_QUEUE: url } = await twoWorkers(["--label=eu"]);
  await startWorker({ url }, "unlabelled");
  const own = await stallingProject("label: EU\n");
  own.agent.stalls = false;
  const holders = async () => {
    await own.sidetone(["runs", "show", "--json", "shown.json"]);
    const report = JSON.parse(own.read("shown.json"));
    expect(troubles(report)).toEqual([]);
    return report.calls.map(({ workers }) => workers.at(-1).labels.join());
  };

  const qualified = await own.sidetone(["qualify", "--queue", url]);
  expect([qualified.code, await holders()], qualified.stderr).toEqual([0, ["eu", "eu", "eu"]]);

  const { api, output } = await serving(own, ["--queue", url]);
  const { id } = await api("/jobs", {
    kind: "consistency",
    pack: "pack",
    agent: "agent",
    scenario: "first",
    repeat: 2,
  });
  await eventually(() => api(`/jobs/${id}`)).toHaveProperty("exitCode");
  expect(await holders()).toEqual(["eu", "eu"]);
  const shown = { ...qualified, code: "", ...outputsIn(own.folder), log: output.stderr + output.stdout };
  expect(leaksIn({ ...shown, jobs: JSON.stringify(await api("/jobs")) }, /ss-5521/g)).toEqual([]);
});

test("a run that no worker can hold says why, and dials nothing", async () => {
  const valkey = await startValkey();
  const channels = { text: { url: "http://127.0.0.1:1/", headers: { Authorization: "${AGENT_TOKEN}" } } };
  const { run, sidetone } = project({ "agent.yaml": { name: "shop", channels } });
  const refusal = async (queue, ...flags) => {
    const { code, stdout, stderr, report } = await run("first-call", flags, { SIDETONE_QUEUE: queue });
    expect([stdout, report]).toEqual(["", undefined]);
    expect(stderr).not.toContain("5521");
    return `${code} ${stderr}`;
  };
  const closed = `127.0.0.1:${await freePort()}`;

  expect(await refusal("", "--label=eu")).toMatch(/^2 .*there is no queue/s);
  expect(await refusal("http://:5521@127.0.0.1")).toMatch(/^2 .*URL cannot be read.*Write redis:/s);
  expect(await refusal(`redis://:5521@${closed}`)).toMatch(/^3 .*cannot be reached \(ECONNREFUSED\)/s);
  expect(await refusal(`redis://127.0.0.1:${valkey.port}`)).toMatch(/^2 .*needs a password/s);
  expect(await refusal(`redis://:5521@127.0.0.1:${valkey.port}`)).toMatch(/^2 .*refused the password/s);
  expect(await refusal(valkey.url)).toMatch(/^3 .*No worker is online.*sidetone worker/s);

  await startWorker(valkey, "bare", { flags: ["--label=us"] });
  expect(await refusal(valkey.url, "--label=eu")).toMatch(/^3 .*No worker with the label eu.*Those online have us\./s);
  expect(await refusal(valkey.url)).toMatch(/^2 .*The worker bare cannot hold these calls\. AGENT_TOKEN is not set/s);

  await valkey.using(async (client) => {
    const presence = JSON.parse(await client.get((await client.keys("sidetone:worker:*"))[0]));
    const older = { ...presence, id: newIdentity().id, name: "older", labels: ["eu"], version: "0.0.9" };
    await client.set(`sidetone:worker:${older.id}`, JSON.stringify(older));
    await client.sadd("sidetone:workers", older.id);
  });
  expect(await refusal(valkey.url, "--label=eu")).toMatch(/^2 .*The worker older runs Sidetone 0\.0\.9, and this is/s);
  const { stdout } = await sidetone(["worker", "--list", "--queue", valkey.url]);
  expect(stdout).toMatch(/^bare +0 of \d+ places in use, us, Sidetone .*\nolder .* 0\.0\.9\n$/);
});
