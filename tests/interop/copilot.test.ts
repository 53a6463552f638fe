// Copilots in Python, which share no code and no WebSocket library with the rig.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../app/package-root.ts";
import { failedChecks, project, troubles } from "../sidetone.testing.ts";
import { axeFindings, openDesk } from "./desk.testing.ts";
import { asteriskPrompt, installPeers } from "./peers.testing.ts";

const docs = readFileSync(`${packageRoot}/docs/copilot.md`, "utf8");
const example = (language) => docs.match(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms"))[1];

beforeAll(() => installPeers(["python3-websockets", "asterisk-core-sounds-en-wav", "ffmpeg", "chromium"]));

async function channelTo(...program) {
  const python = spawn("/usr/bin/python3", [...program, "0"], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void python.kill());
  const [line] = await once(createInterface(python.stdout), "line");
  const port = line.split(" ").at(-1);
  return { rung: "text", protocol: "copilot", url: `ws://127.0.0.1:${port}/` };
}

test("the docs' copilot passes the docs' pack, and a wrong card of its own is on the timeline as text", async () => {
  const source = example("python");
  const wrong = source.replace("Refund {workspace['order']['total']}", "Refund <b>$4.25</b>");
  const channels = { sound: await channelTo("-c", source), wrong: await channelTo("-c", wrong) };
  const own = project({ "pack.yaml": example("yaml"), "agent.yaml": { name: "python", channels } });
  const { report } = await own.run(".", ["--html", "report.html"]);
  const [sound, bad] = ["sound", "wrong"].map((name) => report.calls.find(({ channel }) => channel === name));

  expect(
    sound.checks.map(({ outcome }) => outcome),
    sound.reason,
  ).toEqual(Array(6).fill("passed"));
  expect(failedChecks(report)).toEqual(["broken-lamp wrong right-sum"]);

  const { page, url } = await openDesk(own);
  for (const address of [`${url}/calls/${bad.id}`, `${pathToFileURL(own.path("report.html"))}#call=${bad.id}`]) {
    await page.goto(address);
    const [card, window] = [page.locator(".bar.shown.failed"), page.locator(".bar.window", { hasText: "in-time" })];
    expect(await card.innerText()).toContain("Refund <b>$4.25</b>");
    const [at, due] = [await card.boundingBox(), await window.boundingBox()];
    expect(at.x).toBeGreaterThanOrEqual(due.x);
    expect(at.x).toBeLessThan(due.x + due.width);
    expect(await page.locator(".turn.copilot").innerText()).toContain("right-sum failed: It does not say “$42.50”");
    if (address.startsWith(url)) expect(await axeFindings(page)).toEqual([]);
  }
});

test("a recording of people reaches a copilot with each on their own side, at the rate that it asked for", async () => {
  const audio = { ...(await channelTo(`${import.meta.dirname}/copilot.py`)), rung: "audio", sampleRate: 24_000 };
  const { run, path } = project({
    "agent.yaml": { name: "python", channels: { audio } },
    "pack.yaml": `name: sides
requirements:
  left: { expect: e, general: true, suggests: { about: customer, cue: first, within: 1s } }
  right: { expect: e, general: true, suggests: { about: representative, cue: second, within: 1s } }
scenarios:
  - id: both
    conversation:
      recording: both.wav
      script:
        - { customer: Hello world, at: 0.5s, end: 1.9s, cue: first }
        - { representative: Goodbye, at: 2.5s, end: 3.3s, cue: second }`,
  });
  const inputs = ["hello-world", "goodbye"].flatMap((name) => ["-i", asteriskPrompt(name)]);
  const sides = "[0]adelay=500,apad[l];[1]adelay=2500,apad[r];[l][r]join=map=0.0-FL|1.0-FR";
  execFileSync("ffmpeg", ["-v", "error", ...inputs, "-filter_complex", sides, "-t", "3.5", path("both.wav")]);
  const { report } = await run(".");
  const { cards } = report.calls[0];

  expect(troubles(report)).toEqual([]);
  expect(cards.map(({ id, fate }) => `${id} ${fate}`)).toEqual(["customer withdrawn", "representative withdrawn"]);
  // It counts samples, so these times owe nothing to the clock. Each clip begins with a little silence.
  expect(cards.map(({ title }) => Math.floor(2 * Number(title.split(" ").at(-1))) / 2)).toEqual([0.5, 2.5]);
});
