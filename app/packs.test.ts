import { expect, test } from "vitest";
import { agent, outcomeOf } from "../rig/checks/call.testing.ts";
import { openPack } from "./packs.ts";

test.each([
  ["Hang on while I pull up your order.", "passed"],
  ["Please wait, I'm looking for it.", "passed"],
  ["Give me a minute.", "passed"],
  ["Good news. Your order has shipped.", "failed"],
])("as a request to wait, order-status finds “%s” %s", async (words, outcome) => {
  const { requirements } = (await openPack("order-status")).pack;
  const { check } = requirements.find(({ id }) => id === "holds-the-line");
  expect(await outcomeOf(check, agent(words))).toBe(outcome);
});
