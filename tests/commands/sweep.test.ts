import { expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { project } from "../sidetone.testing.ts";

const PACK = {
  name: "edge",
  requirements: { leaves: { expect: "The caller hangs up", endedBy: "caller" } },
  scenarios: [{ id: "greets", caller: { script: ["Hello."] }, requires: ["leaves"] }],
};

test.each([
  [["--sweep", "snr=10,loud"], /“loud” is not a signal-to-noise ratio.*\n.*such as snr=20dB/],
  [["--sweep", "snr", "--sweep", "loss"], /varies one thing/],
  [["--sweep", "snr"], /a sweep acts on audio.*\n.*Choose other/],
  [["--sweep", "barge-in"], /No chosen scenario has a barge-in.*\n.*interjections/],
])("%j is refused before dialling", async (flags, message) => {
  const channels = { text: { protocol: "openai-chat", url: `http://127.0.0.1:${await freePort()}/chat` } };
  const { run } = project({ "pack.json": PACK, "agent.yaml": { name: "shop", version: "1", channels } });

  expect(await run("pack.json", flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
    report: undefined,
  });
});
