import { expect, test } from "vitest";
import { composeUp } from "../compose.testing.ts";
import { TOKEN } from "../serve.testing.ts";
import { ALL_RUNGS, troubles } from "../sidetone.testing.ts";
import { holdersIn } from "../workers.testing.ts";

test("the commands of docker-compose.yml, each at its own address, hold calls on every rung and stop cleanly", async () => {
  const { running, exec, isHealthy, read } = await composeUp({ SIDETONE_TOKEN: TOKEN, QUEUE_PASSWORD: "f00d5521" });
  const inService = (line) => exec("service", line.split(" ")).done;

  expect(await inService("sidetone qualify /project --dry-run")).toMatchObject({ code: 0 });
  const flags = "--scenario order-shipped --label compose --concurrency 2 --json /data/report.json";
  const { code, stderr } = await inService(`sidetone run order-status --agent /project/agent.yaml ${flags}`);

  expect(stderr).toContain("Calling through 2 workers");
  const report = JSON.parse(read("/data/report.json"));
  expect([troubles(report), code], stderr).toEqual([[], 0]);
  expect(report.calls.map(({ rung }) => rung)).toEqual(ALL_RUNGS);
  expect(holdersIn(report)).toEqual(["worker-1", "worker-2"]);

  for (const name of ["worker-1", "service", "agent", "worker-2", "valkey"]) {
    running[name].child.kill("SIGTERM");
    expect([name, (await running[name].done).code]).toEqual([name, name === "valkey" ? 0 : 143]);
    expect([name, await isHealthy(name)]).toEqual([name, false]);
  }
});
