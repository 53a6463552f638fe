import { expect, test } from "vitest";
import { parse } from "yaml";
import { installMediasoupWorker } from "../../scripts/mediasoup-worker.mjs";
import { referenceProject, troubles } from "../sidetone.testing.ts";

test("the healthy agent passes the order-status pack in a mediasoup room", async () => {
  const env = { MEDIASOUP_WORKER_BIN: await installMediasoupWorker() };
  const { run, read, write } = await referenceProject();
  const agent = parse(read("agent.yaml"));
  const url = new URL("/room", agent.channels.webrtc.url).href;
  write("agent.yaml", { ...agent, channels: { room: { protocol: "mediasoup", url } } });
  const { code, report, stdout } = await run("order-status", [], env);

  console.log(stdout);
  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
});
