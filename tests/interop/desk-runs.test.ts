import { expect, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";
import { axeFindings, openDesk } from "./desk.testing.ts";

const MARKUP = '<img src="missing.png"><b>No idea</b>';
const PACK = {
  name: "shop",
  requirements: { helps: { expect: "The caller is helped", general: true, says: "done" } },
  scenarios: ["late", "lost"].map((id) => ({ id, caller: { script: [`It is ${id}`] } })),
};

test("a run from the command line is followed, accepted, and set against one that breaks", async () => {
  let release = () => {};
  let answerToLost = new Promise((resolve) => (release = resolve));
  const text = await chatAgent(async (said) => ({
    text: said.length === 1 ? "This is the shop." : said.at(-1) === "It is lost" ? await answerToLost : "It is done.",
  }));
  const shop = project({ "pack.yaml": PACK, "agent.yaml": { name: "shop", channels: { text } } });
  const { page, url, visit } = await openDesk(shop);
  const shown = (role, name) => page.getByRole(role, { name }).first().waitFor();
  async function expectSound() {
    expect(await page.locator("main img, main a b").count()).toBe(0);
    expect(await axeFindings(page)).toEqual([]);
  }

  await visit("/");
  await shown("heading", "No run is stored yet");
  const first = shop.run("pack.yaml", ["--repeat", "5", "--concurrency", "10"]);
  await page.getByRole("link", { name: "Follow run" }).press("Enter");
  await shown("heading", "5 of 10 calls finished");
  release("It is done.");
  await shown("heading", "10 of 10 calls passed");
  await first;
  await page.getByText("Accept as the baseline").press("Enter");
  await page.getByLabel("Note").press("Enter");
  await page.getByText("Accepted on").waitFor();

  answerToLost = MARKUP;
  await shop.run("pack.yaml", ["--repeat", "5", "--baseline"]);
  await visit("/");
  await shown("heading", "Open problems");
  expect(await page.locator(".answers h2").allTextContents()).toEqual([
    "What improved",
    "What got worse",
    "What has not been checked",
    "What to do next",
  ]);
  expect(await page.locator(".example").textContent()).toContain(MARKUP);
  await expectSound();

  await page.getByRole("link", { name: "Open the comparison" }).press("Enter");
  await shown("heading", "Changed cells");
  expect(await page.getByRole("link", { name: "Side by side: lost" }).getAttribute("href")).toMatch(/#beside=\w+$/);
  await expectSound();

  await page.getByRole("link", { name: "lost on text: failed" }).press("Enter");
  await page.getByRole("searchbox").fill("idea");
  await page.getByRole("button", { name: /^failed/ }).press("Enter");
  expect(new URL(page.url()).hash).toBe("#scenario=lost&channel=text&q=idea&status=failed");
  await page.reload();
  await page.locator(".call-row").first().waitFor();
  expect(new Set(await page.locator(".call-row strong").allTextContents())).toEqual(new Set(["lost"]));
  expect(await page.getByRole("searchbox").inputValue()).toBe("idea");
  await expectSound();

  // It is made in a process of its own, as all work on a big run is.
  const report = await fetch(url + (await page.getByRole("link", { name: "HTML" }).getAttribute("href")));
  expect([report.status, await report.text()]).toEqual([200, expect.stringContaining("1 thing got worse")]);

  await visit("/runs#verdict=passed");
  await shown("link", "shop");
  expect(await page.locator(".run-row").allTextContents()).toEqual([expect.stringContaining("baseline")]);
  await expectSound();
});
