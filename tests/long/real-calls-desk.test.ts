import { expect, test } from "vitest";
import { axeFindings, openDesk } from "../interop/desk.testing.ts";
import { project } from "../sidetone.testing.ts";

const CALLS = `call,speaker,text,start,end
slow,agent,Northwind Retail.,0.5,1.5
slow,caller,Is <img src=x> on 415 555 0132?,2.0,4.0
slow,agent,Yes.,9.5,10.0
<b>curt</b>,agent,What?,0.5,1.0
`;

test("by keyboard alone, a recurring failure leads to its call and turn, which becomes a scenario", async () => {
  const own = project({ "calls.csv": CALLS, "broken.pcap": "no" });
  const { page, visit } = await openDesk(own);
  async function press(name) {
    const focused = () => page.evaluate("document.activeElement.textContent");
    for (let tabs = 0; !(await focused()).trim().startsWith(name); tabs++) {
      expect(tabs, `Tab never reached ${name}`).toBeLessThan(80);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  }
  await visit("/real-calls");
  await page.getByText("No real call has been imported").waitFor();

  await own.sidetone(["import", "calls.csv", "broken.pcap", "--pack", "order-status"]);
  await page.reload();
  await page.getByText("Open calls.csv#<b>curt</b>").waitFor();
  await page.getByText("1 could not be imported").waitFor();
  await press("Caller kept waiting for a reply");
  await expect
    .poll(() => page.locator(".call-row strong").allTextContents(), { timeout: 60_000 })
    .toEqual(["calls.csv#slow"]);
  expect(await axeFindings(page)).toEqual([]);
  await press("failedcalls.csv#slow");
  await page.waitForURL(/\/calls\/\w+#turn=2$/);
  await page.getByText("Make it a scenario").waitFor();
  await press("Make it a scenario");

  expect(await page.getByLabel("The scenario, as YAML").inputValue()).toContain("Is <img src=x> on {phone}?");
  expect(await page.locator("main img").count()).toBe(0);
  expect(await axeFindings(page)).toEqual([]);
});
