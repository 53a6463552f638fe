import { expect, test } from "vitest";
import { parse } from "yaml";
import { referenceProject } from "../sidetone.testing.ts";

const NO_WORKER = { MEDIASOUP_WORKER_BIN: "no-such-worker" };

test("with no mediasoup worker, only the room is unavailable, and the run and the doctor say how to get one", async () => {
  const { run, sidetone, read, write } = await referenceProject({ textOnly: true });
  const agent = parse(read("agent.yaml"));
  const { text } = agent.channels;
  const room = { protocol: "mediasoup", url: new URL("/room", text.url).href };
  write("agent.yaml", { ...agent, channels: { text, room } });

  const { code, report } = await run("order-status", ["--scenario", "order-shipped"], NO_WORKER);
  expect(report.calls).toMatchObject([
    { channel: "text", verdict: "passed" },
    { channel: "room", verdict: "error", cause: "setup", reason: expect.stringContaining("npm rebuild mediasoup") },
  ]);
  expect(code).toBe(3);

  const doctor = await sidetone(["doctor", "--agent", "agent.yaml"], { ...NO_WORKER, SIDETONE_CACHE: "cache" });
  expect(doctor.stdout).toMatch(/✗ mediasoup: .*no-such-worker, is not installed\.\n {2}Run npm rebuild mediasoup/);
  expect(doctor.code).toBe(1);
});
