import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchStore } from "../../app/service/service.testing.ts";
import { phoneCall } from "../../reports/views/network.testing.ts";
import { call, result, turnsOf } from "../../reports/views/results.testing.ts";
import { project } from "../sidetone.testing.ts";
import { axeFindings, openDesk } from "./desk.testing.ts";
import { hear, listenIn, waitForTime, waitForTurn } from "./ear.testing.ts";

const MARKUP = '</script><img src="missing.png" onerror="document.title=1"><b>shipped</b>';
const failing = (id, more) => call({ id, outcomes: { "gives-status": "failed" }, ...more });

/** The desk over a store that `fill` has written. */
async function deskWith(fill) {
  const folder = project();
  const scratch = scratchStore(folder.path(".sidetone"));
  await fill(scratch);
  const desk = await openDesk(folder);
  await desk.page.addInitScript(listenIn);
  const press = async (...keys) => {
    for (const key of keys) await desk.page.keyboard.press(key);
  };
  return { ...desk, ...scratch, press, button: (name) => desk.page.getByRole("button", { name, exact: true }) };
}

test("by keyboard alone, a failure is heard, with a side muted, and set beside the baseline's", async () => {
  const { page, visit, press } = await deskWith(async ({ keep, store }) => {
    await keep(result([call({ id: "before", on: "sip" })], { id: "old" }));
    store.accept({ runId: "old", acceptedAt: "2026-01-05T11:00:00.000Z" });
    await keep(result([failing("bad", { on: "sip", turns: turnsOf(MARKUP, 1500) }), call({ id: "good" })]));
  });
  await visit("/calls/bad#turn=1");
  await waitForTurn(page, 1);
  await waitForTime(page, "0:03.0");

  const failure = await hear(page, () => press("f"));
  expect(failure.hertz).toBe(500);
  expect(failure.right).toBeGreaterThan(2 * failure.left);
  await waitForTime(page, "0:06.5");
  expect(page.url()).toMatch(/\/calls\/bad#turn=2$/);
  expect(await page.locator(".turn .said").nth(2).innerText()).toBe(MARKUP);
  expect(await page.locator(".account mark").allInnerTexts()).toEqual(["Your order has"]);
  expect(await page.locator(".check.failed dd").first().innerText()).toBe(
    "The caller hears that the order has shipped",
  );
  expect(await page.locator("img").count()).toBe(0);

  // With the agent muted, only the caller's turn sounds, and a faster speed keeps its pitch.
  await press("2", ">", ">");
  expect(await page.getByLabel("Speed").innerText()).toBe("1.5×");
  expect(await hear(page, () => press("ArrowUp"))).toMatchObject({ hertz: 300 });
  expect(await hear(page, () => press("ArrowDown"))).toBeUndefined();

  await press("+");
  await page.locator(".whole-call").waitFor();
  const [lanes, view] = await Promise.all([".lanes", ".scroller"].map((part) => page.locator(part).boundingBox()));
  expect(lanes.width / view.width).toBeCloseTo(2, 1);
  expect(await axeFindings(page)).toEqual([]);
  await press("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
  await press("Escape", "b");

  await page.getByText("1 of 3 turns differs").waitFor();
  expect(await page.locator(".differences mark").allInnerTexts()).toEqual([
    "check",
    "words",
    "verdict",
    "← 690 ms slower",
  ]);
  const other = page.getByRole("region", { name: "Right call" });
  expect(await other.getByRole("heading").innerText()).toMatch(/^baseline/i);
  expect(await hear(page, () => press("s"))).toMatchObject({ hertz: 500 });
  await waitForTime(other, "0:06.5");
  expect(await page.locator("img").count()).toBe(0);
  expect(await axeFindings(page)).toEqual([]);

  await press("Escape");
  await page.getByRole("region", { name: "Transcript" }).waitFor();
  await press("n");
  await page.getByText("This call was in text").waitFor();
  expect(page.url()).toMatch(/\/calls\/good$/);
});

test("every attempt, the packets and the files are a click away, and a call without its audio says why", async () => {
  const retried = call({ id: "retried", on: "audio", outcomes: { greets: "inconclusive" } });
  retried.attempts.push(...failing("retried", { on: "audio", attempt: 2 }).attempts);
  const { page, visit, store, button } = await deskWith(({ keep }) => keep(result([retried, phoneCall().call])));
  const recordingOf = (id) => store.listening.loadCall(id).call.attempts[0].audio.recording;

  await visit("/calls/phone");
  await button("SIP ladder").click();
  await page.getByRole("region", { name: "SIP ladder" }).getByText("INVITE").first().waitFor();
  await button("Network").click();
  await page.getByRole("region", { name: "Network" }).getByRole("table").waitFor();
  await button("Downloads").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Recording (WAV)").click()]);
  expect(readFileSync(await download.path()).equals(readFileSync(recordingOf("phone")))).toBe(true);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  rmSync(recordingOf("retried"));
  await visit("/calls/retried");
  expect(await page.locator(".outcome").innerText()).toMatch(/^failed/i);
  // A request that took 20 ms is played with a second on either side.
  await page.locator(".lane .tool button").click();
  await waitForTime(page, "0:05.5");
  await page.getByRole("link", { name: "Attempt 1" }).click();
  await page.getByText("recording is gone from the store's folder").waitFor();
  expect(await page.locator(".outcome").innerText()).toMatch(/^inconclusive/i);

  store.prune({ before: "2031-01-01T00:00:00.000Z", at: "2031-03-01T00:00:00.000Z" });
  await page.reload();
  await page.getByText(/Its audio .*2031-03-01/).waitFor();
  expect(await button("Play").isDisabled()).toBe(true);
  await page.locator(".lane.agent").getByTitle("Your order has shipped.").click();
  await waitForTurn(page, 2);
});

test("a long transcript opens at its turn and follows the playback, until it is scrolled away from", async () => {
  const turns = Array.from({ length: 200 }, (_, at) => ({
    ...turnsOf()[1 + (at % 2)],
    ...{ startMs: 40 * at, endMs: 40 * at + 30, text: "On and on. ".repeat(1 + (at % 30)), intended: undefined },
  }));
  const { page, visit, press, button } = await deskWith(({ keep }) =>
    keep(result([call({ id: "long", on: "audio", turns })])),
  );
  const showsTurn = async (index) => {
    await waitForTurn(page, index);
    await page.waitForFunction(() => {
      const [row, list] = [".turn[aria-current=true]", ".transcript ol"].map((part) =>
        document.querySelector(part).getBoundingClientRect(),
      );
      return row.top >= list.top && row.bottom <= list.bottom + 1;
    });
  };

  await visit("/calls/long#turn=170");
  await showsTurn(170);
  await press("Space");
  await showsTurn(199);
  await page.waitForFunction(() => document.querySelectorAll(".turn").length === 200);
  await page.locator(".transcript ol").hover();
  await expect
    .poll(() => page.mouse.wheel(0, -600).then(() => button("Back to turn 199").count()), { timeout: 30_000 })
    .toBe(1);
  await button("Back to turn 199").click();
  await showsTurn(199);
});

test("a mono recording has one track, whose phrases play, and a transcript shows only the times that it had", async () => {
  const imported = (id, on, form, change) => {
    const made = call({ id, on });
    const [{ log, hearing }] = made.attempts;
    Object.assign(log, { origin: "imported", source: { name: id, digest: id, form }, events: [] });
    change(log, hearing);
    return made;
  };
  const mono = imported("mono", "audio", "mono", (log, { turns }) => {
    log.events = turns.splice(0).map(({ startMs, endMs, text }) => ({ type: "speech", atMs: startMs, endMs, text }));
    log.source.precisionMs = 10;
  });
  const timed = imported("timed", "text", "transcript", (log) => (log.source.precisionMs = 100));
  const untimed = imported("untimed", "text-2", "transcript", (log, { turns }) => {
    for (const [at, turn] of turns.entries()) Object.assign(turn, { startMs: at, endMs: at, replyMs: undefined });
    log.ending.atMs = 2;
  });
  const { page, visit, press, button } = await deskWith(({ keep }) =>
    keep(result([mono, timed, untimed], { origin: "imported" })),
  );

  await visit("/calls/mono");
  await page.locator(".lane.both .wave").waitFor();
  expect(await page.locator(".wave").count()).toBe(1);
  expect(await button("Mute the agent").count()).toBe(0);
  expect(await hear(page, () => press("ArrowDown", "ArrowDown"))).toMatchObject({ hertz: 300 });
  expect(await page.locator(".turn[aria-current=true] .said").innerText()).toBe("Where is my order?");

  await visit("/calls/timed");
  await page.locator(".lane.gaps").getByText("810 ms").waitFor();
  expect(await button("Play").count()).toBe(0);
  await visit("/calls/untimed#turn=1");
  await waitForTurn(page, 1);
  expect(await page.locator(".timeline, .call-body time:visible").count()).toBe(0);
});
