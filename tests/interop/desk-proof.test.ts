import { expect, test } from "vitest";
import { WEAK } from "../../app/prove/prove.testing.ts";
import { project } from "../sidetone.testing.ts";
import { axeFindings, openDesk } from "./desk.testing.ts";

test("the desk shows a weak pack's survivors and coverage, and leads to the scenario", async () => {
  const { page, visit } = await openDesk(
    project({ "pack.yaml": WEAK, "sidetone.yaml": "packs: pack.yaml\nagents: ws://127.0.0.1:1/" }),
  );
  await visit("/scenarios");
  await page.getByRole("link", { name: "Proof and coverage" }).click();
  const survivors = page.getByRole("region", { name: "Damage that no check noticed" });

  expect(await survivors.innerText()).toContain("calls: verify_code");
  expect(await page.getByRole("region", { name: "Situations that" }).innerText()).toContain("An emergency");
  expect(await axeFindings(page)).toEqual([]);
  await survivors.getByRole("link", { name: "shipped" }).first().click();
  await page.locator("#contract").waitFor();
});
