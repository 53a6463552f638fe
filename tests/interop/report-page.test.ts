import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { toHtml } from "../../reports/files/html.ts";
import { phoneCall } from "../../reports/views/network.testing.ts";
import { call, result, tracks, turnsOf } from "../../reports/views/results.testing.ts";
import { hear, listenIn, waitForTime, waitForTurn } from "./ear.testing.ts";
import { installPeers } from "./peers.testing.ts";

const MARKUP = '</script><!--<img src="missing.png" onerror="document.title=1"><b>shipped</b>';
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const phone = phoneCall({ said: MARKUP });

let folder;
let browser;

beforeAll(async () => {
  installPeers(["chromium"]);
  folder = await mkdtemp(join(tmpdir(), "sidetone-page-"));
  const { run, calls } = result([
    call({ id: "good", on: "audio" }),
    call({ id: "bad", on: "sip", line: "noisy", turns: turnsOf(MARKUP), outcomes: { "gives-status": "failed" } }),
  ]);
  const store = openStore(folder);
  store.startRun(run);
  for (const { log, hearing, assessment } of calls.flatMap(({ attempts }) => attempts)) {
    await store.addAttempt(run.id, { ...log, tracks: tracks({ noisy: log.job.id === "bad" }) }, hearing, assessment);
  }
  await writeFile(join(folder, "report.html"), await toHtml(store.loadRun(run.id)));
  await writeFile(join(folder, "silent.html"), await toHtml(store.loadRun(run.id), { audioBudgetBytes: 0 }));
  const [{ log, hearing, assessment }] = phone.call.attempts;
  store.startRun(result([phone.call], { id: "phoned" }).run);
  await store.addAttempt("phoned", { ...log, tracks: tracks(), pcap: phone.pcap }, hearing, assessment);
  await writeFile(join(folder, "phone.html"), await toHtml(store.loadRun("phoned")));
  await writeFile(join(folder, "no-pcap.html"), await toHtml(store.loadRun("phoned"), { audioBudgetBytes: 0 }));
  store.close();
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true, force: true });
});

/** Every test also fails on an error in the page, or a request for anything but the page itself. */
async function open(fragment = "", file = "report.html") {
  const page = await browser.newPage();
  const url = pathToFileURL(join(folder, file)).href;
  const troubles = [];
  page.on(
    "request",
    (request) => request.url().startsWith(url) || request.url().startsWith("blob:") || troubles.push(request.url()),
  );
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.addInitScript(listenIn);
  await page.goto(url + fragment);
  return page;
}

test("a link opens a call at its turn, and space plays on from there", async () => {
  const page = await open("#call=bad&turn=2");
  await waitForTurn(page, 2);
  await waitForTime(page, "0:05.0");
  expect(await hear(page, () => page.keyboard.press("Space"))).toMatchObject({ hertz: 500 });
  await waitForTime(page, "0:08.0");
});

test("clicking a turn plays just that turn, on its speaker's side, and stops at its end", async () => {
  const page = await open("#call=bad");
  const agent = await hear(page, () => page.locator(".turn").nth(2).click());
  expect(agent.hertz).toBe(500);
  expect(agent.right).toBeGreaterThan(2 * agent.left);
  await waitForTime(page, "0:06.5");

  const caller = await hear(page, () => page.locator(".turn").nth(1).click());
  expect(caller.hertz).toBe(300);
  expect(caller.left).toBeGreaterThan(2 * caller.right);
  expect(page.url()).toContain("#call=bad&turn=1");
});

test("the switch plays the caller with the line's noise", async () => {
  const page = await open("#call=bad");
  const evidence = page.getByRole("region", { name: "Checks" }).getByRole("button", { name: "turn 0" });
  const clean = await hear(page, () => evidence.click());
  const outline = () => page.locator(".lane.caller polygon").getAttribute("points");
  const cleanOutline = await outline();
  await page.getByLabel("Hear the caller as the agent did").check();
  expect((await hear(page, () => evidence.click())).left).toBeGreaterThan(clean.left + 0.05);
  expect(await outline()).not.toBe(cleanOutline);
});

test("the switch can be thrown in the middle of a turn, which plays on to its end", async () => {
  const page = await open("#call=bad");
  await page.locator(".turn").first().click();
  await page.waitForFunction(() => document.querySelector("input[type=range]").valueAsNumber > 200);
  await page.getByLabel("Hear the caller as the agent did").check();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  await waitForTime(page, "0:02.0");
});

test("a call on a clean line has no switch", async () => {
  const page = await open("#call=good");
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  expect(await page.getByLabel("Hear the caller as the agent did").count()).toBe(0);
});

test("the keyboard goes to the failure, between turns, and back to the run", async () => {
  const page = await open("#call=bad");
  await page.keyboard.press("f");
  await waitForTurn(page, 2);
  await page.keyboard.press("ArrowUp");
  await waitForTurn(page, 1);
  await page.keyboard.press("Escape");
  await page.getByRole("region", { name: "Ladder" }).waitFor();
  expect(await page.locator("h1").innerText()).toBe("1 of 2 calls passed");
});

test("failures are listed first, search narrows the list, and a ladder cell opens its call", async () => {
  const page = await open();
  expect(await page.locator(".call-row .channel").allInnerTexts()).toEqual(["sip", "audio"]);
  await page.getByRole("searchbox").fill("-noisy");
  await page.locator(".call-row").nth(1).waitFor({ state: "detached" });
  expect(await page.locator(".call-row .channel").allInnerTexts()).toEqual(["audio"]);
  await page.getByRole("link", { name: "order-shipped on sip: failed" }).click();
  expect(await page.locator(".outcome").innerText()).toMatch(/^failed/i);
});

test("markup that an agent said stays text", async () => {
  const page = await open();
  await page.getByText("Open this turn").click();
  expect(await page.locator(".said").nth(2).innerText()).toBe(MARKUP);
  expect(await page.locator("img").count()).toBe(0);
});

test("a call whose audio did not fit still has its waveform, and says where its recording is", async () => {
  const page = await open("#call=bad", "silent.html");
  expect(await page.locator(".notice").innerText()).toMatch(/did not fit.*bad-1\.wav/);
  expect(await page.locator(".wave").count()).toBe(2);
  expect(await page.getByRole("button", { name: "Play", exact: true }).isDisabled()).toBe(true);
});

test("a message of the SIP ladder opens to its whole text, in which markup stays text", async () => {
  const page = await open("#call=phone", "phone.html");
  await page.getByRole("button", { name: "SIP ladder" }).click();
  const ladder = page.getByRole("region", { name: "SIP ladder" });
  expect(await ladder.locator("pre:visible").count()).toBe(0);
  await ladder.locator(".arrow.received.failed").click();
  expect(await ladder.locator("pre:visible").innerText()).toContain(`Warning: ${MARKUP}`);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator(".lane .phone").allInnerTexts()).toEqual(["hold", "transfer"]);
});

test("the pcap downloads byte for byte, and one that did not fit says where it is", async () => {
  const page = await open("#call=phone&pane=downloads", "phone.html");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Packets (pcap)").click()]);
  expect(download.suggestedFilename()).toBe("phone-1.pcap");
  expect((await readFile(await download.path())).equals(phone.pcap)).toBe(true);

  const without = await open("#call=phone&pane=downloads", "no-pcap.html");
  expect(await without.getByRole("region", { name: "Downloads" }).innerText()).toMatch(
    /not in this report.*phone-1\.pcap/,
  );
});

test("a phone call's page is no wider than a phone", async () => {
  const page = await open("#call=phone&pane=sip", "phone.html");
  await page.setViewportSize({ width: 360, height: 700 });
  await page.locator(".arrow.sent").first().click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
