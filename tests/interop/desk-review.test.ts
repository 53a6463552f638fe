import { expect, test } from "vitest";
import { scratchStore } from "../../app/service/service.testing.ts";
import { call, result, turnsOf } from "../../reports/views/results.testing.ts";
import { HOSTILE } from "../serve.testing.ts";
import { project } from "../sidetone.testing.ts";
import { axeFindings, openDesk, tabToAndPress } from "./desk.testing.ts";
import { hear, listenIn, waitForTime, waitForTurn } from "./ear.testing.ts";

const AGENT_HERTZ = 500;
const NOTE = "It did say so, and quite clearly";

/** A baseline with one known failure, and a later run that also fails `fresh`, at turn 2. */
async function deskWithNewFailure() {
  const made = project();
  const { store, keep } = scratchStore(made.path(".sidetone"));
  const known = (id) => call({ id, on: "sip", scenario: "refund", outcomes: { greets: "failed" } });
  const fresh = call({ id: "fresh", on: "sip", outcomes: { "gives-status": "failed" }, turns: turnsOf(HOSTILE) });
  await keep(result([known("old"), call({ id: "fine", on: "sip" })], { id: "before" }));
  store.accept({ runId: "before", acceptedAt: "2026-01-05T11:00:00.000Z" });
  await keep(result([known("known"), fresh], { id: "after", startedAt: "2026-01-06T10:00:00.000Z" }));
  const desk = await openDesk(made);
  await desk.page.addInitScript(listenIn);
  await desk.visit("/");
  const isNew = { has: desk.page.getByText("new", { exact: true }) };
  const newFailure = desk.page.getByRole("article").filter(isNew).getByRole("link", { name: "Open this turn" });
  return { ...desk, ...made, newFailure };
}

const history = (page) => page.getByRole("list", { name: "Reviews, oldest first" });

async function expectToHearTheTurn(page, play) {
  await waitForTurn(page, 2);
  expect(await hear(page, play)).toMatchObject({ hertz: AGENT_HERTZ });
  await waitForTime(page, "0:06.5");
}

async function expectDisputeAfterReload(page, reviewer, note) {
  await page.getByText("Saved:").waitFor();
  await page.locator(".turn[aria-current=true]", { hasText: "disputed" }).waitFor();
  await page.reload();
  expect(await history(page).innerText()).toContain(`${reviewer} disputed gives-status`);
  expect(await history(page).locator("blockquote").innerText()).toBe(note);
  await page.getByRole("heading", { name: /^gives-status failed .*disputed$/ }).waitFor();
}

test("a new failure is found, heard, disputed and upheld by mouse, and HTML in it stays text", async () => {
  const { page, visit, newFailure, sidetone, path } = await deskWithNewFailure();
  const press = (name) => page.getByRole("button", { name }).click();
  const [reviewer, note] = [HOSTILE, `</script>${HOSTILE}`];
  const expectText = async () => {
    await page.getByText(note).waitFor();
    expect(await page.locator("img").count()).toBe(0);
  };
  await newFailure.waitFor();
  expect(await axeFindings(page)).toEqual([]);
  await newFailure.click();
  await expectToHearTheTurn(page, () => page.locator(".turn", { hasText: HOSTILE }).click());

  await press("The assessment looks wrong");
  await page.getByLabel("Your name").fill(reviewer);
  await page.getByLabel("Note").fill(note);
  expect(await axeFindings(page)).toEqual([]);
  await press("Save the dispute");
  await expectDisputeAfterReload(page, reviewer, note);
  await expectText();

  await visit("/review#tab=disputes");
  await expectText();
  await press("Uphold");
  await page.getByLabel("Note").fill("So it did.");
  expect(await axeFindings(page)).toEqual([]);
  await press("Uphold the dispute");
  await page.getByText("No dispute is open.").waitFor();
  await page.getByRole("link", { name: "Agreement" }).click();
  expect(await page.getByRole("row", { name: /^gives-status/ }).innerText()).toContain(
    "1 of 1 · too few to tell (5–100%)",
  );
  expect(await axeFindings(page)).toEqual([]);

  await visit("/runs/after");
  await expectText();
  await sidetone(["runs", "show", "after", "--html", "report.html"]);
  await page.goto(`file://${path("report.html")}`);
  await page.getByText("1 of 2 calls reviewed · 1 dispute upheld").waitFor();
  await expectText();
  await page.getByRole("link", { name: "order-shipped on sip", exact: true }).click();
  expect(await history(page).innerText()).toContain("So it did.");
  await expectText();
});

test("the same is done by keyboard alone, and then the queue is worked through", async () => {
  const { page, newFailure } = await deskWithNewFailure();
  const { keyboard } = page;
  await tabToAndPress(newFailure);
  await expectToHearTheTurn(page, () => keyboard.press("f"));

  await keyboard.press("d");
  await page.getByLabel("Your name").waitFor();
  await keyboard.type("qa-1");
  await keyboard.press("Tab");
  // Most of its letters are shortcuts outside the form.
  await keyboard.type(NOTE);
  await keyboard.press("Control+Enter");
  await expectDisputeAfterReload(page, "qa-1", NOTE);
  expect(await axeFindings(page)).toEqual([]);

  await page.getByRole("link", { name: "Next in the queue" }).waitFor();
  await keyboard.press("q");
  await page.waitForURL(/\/calls\/known/);
  await waitForTurn(page, 0);
  await keyboard.press("a");
  await page.getByText("Saved: qa-1 agreed").waitFor();
  await keyboard.press("t");
  await page.getByLabel("Note").waitFor();
  await keyboard.type("Curt.");
  await keyboard.press("Control+Enter");
  await page.locator(".turn", { hasText: /turn 0.*flagged/ }).waitFor();

  await tabToAndPress(page.getByRole("link", { name: "1 more in the queue" }));
  await page.locator(".queue-row").waitFor();
  expect(await page.locator(".queue-row").getAttribute("href")).toBe("/calls/old#turn=0");
  expect(await axeFindings(page)).toEqual([]);
});

test("a note outlives a reload and a service that has gone", async () => {
  const { page, visit, serving } = await deskWithNewFailure();
  await visit("/calls/fresh");
  await page.getByRole("button", { name: "The assessment looks wrong" }).click();
  await page.getByLabel("Note").fill(NOTE);
  await page.reload();
  await page.getByLabel("Your name").fill("qa-1");
  serving.child.kill();
  await serving.done;
  await page.getByRole("button", { name: "Save the dispute" }).click();
  await page.getByRole("alert").getByText("Not saved. The service did not answer.").waitFor();
  expect(await page.getByLabel("Note").inputValue()).toBe(NOTE);
});
