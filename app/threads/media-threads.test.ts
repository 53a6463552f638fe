import { expect, test } from "vitest";
import { MediaThreads } from "./media-threads.ts";

function pool() {
  const made = [];
  const threads = new MediaThreads(() => {
    const thread = { callCount: 0, state: "new" };
    made.push(
      Object.assign(thread, { start: () => (thread.state = "started"), close: () => (thread.state = "closed") }),
    );
    return thread;
  });
  return { threads, made };
}

test("calls are shared evenly between threads that were started first, at most one for each core", async () => {
  const { threads, made } = pool();
  const roomiest = await threads.take(7.5, 3);
  expect(made.map(({ state }) => state)).toEqual(["started", "started", "started"]);
  for (let call = 0; call < 8; call++) roomiest().callCount++;
  expect(made.map(({ callCount }) => callCount)).toEqual([3, 3, 2]);
  await threads.close();
  expect(made.map(({ state }) => state)).toEqual(["closed", "closed", "closed"]);
});

test("a channel that needs one thread keeps to it, however many another has started", async () => {
  const { threads, made } = pool();
  await threads.take(2, 4);
  const roomiest = await threads.take(0.1, 4);
  for (let call = 0; call < 4; call++) roomiest().callCount++;
  expect(made.map(({ callCount }) => callCount)).toEqual([4, 0]);
});
