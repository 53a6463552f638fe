import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";
import { newPage } from "./chromium.testing.ts";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8");

/** Starts `sidetone serve` in a project from sidetone.testing.ts, and opens a page that must log no error. */
export async function openDesk(project, args = []) {
  const serving = project.start(["serve", "--port", "0", ...args]);
  await expect.poll(() => serving.output.stdout || serving.output.stderr, { timeout: 60_000 }).toMatch(/http:\/\//);
  const url = new URL(serving.output.stdout.match(/http:\/\/\S+/)[0]).origin;
  const page = await newPage();
  const errors = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  onTestFinished(() => expect(errors).toEqual([]));
  return { page, url, serving, visit: (path) => page.goto(url + path) };
}

/** What axe finds serious or critical on the page as it stands, in both colour schemes. */
export async function axeFindings(page) {
  await page.evaluate(axeSource);
  const findings = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run()");
    for (const { id, impact, nodes } of violations) {
      if (["serious", "critical"].includes(impact)) findings.push(`${colorScheme} ${id}: ${nodes[0].html}`);
    }
  }
  return findings;
}

/** Uses a control as someone with no mouse would. */
export async function tabToAndPress(control, key = "Tab") {
  await control.waitFor();
  const { keyboard } = control.page();
  for (let presses = 0; !(await control.evaluate((node) => node === document.activeElement)); presses++) {
    expect(presses, "presses of Tab").toBeLessThan(40);
    await keyboard.press(key);
  }
  await keyboard.press("Enter");
}
