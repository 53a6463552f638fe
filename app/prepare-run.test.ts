import { availableParallelism } from "node:os";
import { expect, test, vi } from "vitest";
import { prepareRun } from "./prepare-run.ts";

vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: vi.fn() }));

test.each([
  [1, undefined, 5],
  [4, undefined, 12],
  [64, undefined, 24],
  [64, 2, 2],
])("with %i cores and a concurrency of %s, %i calls run at once", async (cores, concurrency, expected) => {
  availableParallelism.mockReturnValue(cores);

  const { run } = await prepareRun({ pack: "interaction", agent: "sip:agent@127.0.0.1", concurrency }, {});

  expect(run.concurrency).toBe(expected);
});
