import { expect, test } from "vitest";
import { eventually, HOSTILE, keptOf, stallingProject, TOKEN } from "../serve.testing.ts";
import { axeFindings, openDesk, tabToAndPress } from "./desk.testing.ts";

const click = (control) => control.click();

/** From the Scenarios page, until the run's second call is live and its page is open. */
async function startCheck(page, agent, use, onForecast) {
  await use(page.getByRole("button", { name: "Check consistency" }));
  await page.getByRole("heading", { name: /^15 calls, (about|perhaps) \d+/ }).waitFor();
  expect(agent.stalled).toBe(0);
  await onForecast?.();
  await use(page.getByRole("button", { name: "Start 15 calls" }));
  await page.waitForURL(/\/runs\/./);
  await eventually(() => agent.stalled).toBe(1);
  await page.getByRole("heading", { name: "1 of 15 calls finished" }).waitFor();
  return new URL(page.url()).pathname.split("/").at(-1);
}

async function cancelRun(page, use) {
  await use(page.getByRole("button", { name: "Cancel run" }));
  await page.getByText("Under way").waitFor({ state: "detached" });
  await use(page.getByRole("link", { name: "Jobs", exact: true }), "Shift+Tab");
  await page.getByText("Cancelled", { exact: true }).waitFor();
}

test("a run is started and cancelled by mouse, and keeps the call that had finished", async () => {
  const project = await stallingProject('schedules:\n  yearly: { run: qualify, cron: "@yearly" }');
  const { page, visit } = await openDesk(project);
  await visit("/scenarios");
  await page.getByRole("heading", { name: HOSTILE }).waitFor();
  expect(await page.locator("main img").count()).toBe(0);
  const isAccessible = async () => expect(await axeFindings(page)).toEqual([]);

  const runId = await startCheck(page, project.agent, click, isAccessible);
  await isAccessible();
  await cancelRun(page, click);
  await isAccessible();
  expect(await keptOf(project, runId)).toEqual(["interrupted", "first"]);
});

test("the keyboard alone signs in, leaves a wrong address, and starts and cancels a run, in a narrow window", async () => {
  const project = await stallingProject();
  const { page, visit } = await openDesk({ start: (args) => project.start(args, { SIDETONE_TOKEN: TOKEN }) });
  await page.setViewportSize({ width: 390, height: 800 });
  await visit("/no/such/page");
  expect(await axeFindings(page)).toEqual([]);
  await page.keyboard.type(`${TOKEN}\n`);
  await page.getByRole("heading", { name: "There is no such page" }).waitFor();
  await tabToAndPress(page.getByRole("link", { name: "Scenarios" }));
  await page.waitForURL(/scenarios/);
  await tabToAndPress(page.getByRole("button", { name: "Skip to the page" }));

  const fits = async () => expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  const runId = await startCheck(page, project.agent, tabToAndPress, fits);
  await cancelRun(page, tabToAndPress);
  expect(await keptOf(project, runId)).toEqual(["interrupted", "first"]);
});
