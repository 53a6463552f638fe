import { expect, onTestFinished, test, vi } from "vitest";
import { startCommand } from "./command.ts";
import { folderWith, isRunning } from "./folders.testing.ts";

function started(line, input) {
  const command = startCommand(line, { cwd: folderWith(), env: process.env, input });
  onTestFinished(() => command.stop());
  return command;
}

async function finished(line, input) {
  const command = started(line, input);
  const ended = await command.ended;
  await command.stop();
  return { ...ended, ...command.printed() };
}

test("a command gets its input as data, and its ending is told", async () => {
  const said = "$(echo run) `echo run` ; exit 9";

  expect(await finished("cat; echo oops >&2; exit 3", said)).toMatchObject({ how: "exited with code 3", stdout: said });
  expect(await finished("kill -KILL $$", "unread ".repeat(1e5))).toMatchObject({ how: "was killed by SIGKILL" });
});

test("children that outlive a command are ended, even one that ignores the request", async () => {
  const command = started(`sleep 300 & echo $!; (cd /; trap '' TERM; exec sleep 300 >&- 2>&-) & echo $!`);
  await command.ended;
  await vi.waitUntil(() => command.printed().stdout.split("\n").length > 2, 20_000);
  const pids = command.printed().stdout.trim().split("\n").map(Number);
  expect(pids.map(isRunning)).toEqual([true, true]);

  await command.stop();

  await vi.waitFor(() => expect(pids.map(isRunning)).toEqual([false, false]), 20_000);
});

test.runIf(process.platform === "linux")("a daemon that has left the group is ended too", async () => {
  const { stdout } = await finished(
    "setsid sh -c 'echo $$ > pid; exec sleep 300' >&- 2>&- & until cat pid | grep .; do :; done",
  );

  expect(Number(stdout)).toBeGreaterThan(0);
  expect(isRunning(Number(stdout))).toBe(false);
});

test("of endless output, only the last whole lines are kept", async () => {
  const { stdout } = await finished("yes 'a line of output' | head -n 50000; echo last");

  expect(stdout.length).toBeLessThanOrEqual(64_000);
  expect([...new Set(stdout.trim().split("\n"))]).toEqual(["a line of output", "last"]);
});
