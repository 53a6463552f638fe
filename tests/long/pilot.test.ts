import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { project } from "../sidetone.testing.ts";

const PAGE = readFileSync(join(packageRoot, "docs/pilot.md"), "utf8");
/** Each block of commands, with the output that the page shows straight after it. */
const STEPS = [...PAGE.matchAll(/^```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?/gm)];

const unwrapped = (output) => output.replace(/\s+/g, " ").trim();

/** The page's `sidetone` is the built command. Only the agent's ports differ, since the default ones may be in use. */
const PRELUDE = `set -e
sidetone() {
  if [ "$1" = demo ]; then set -- "$@" --port 0 --sip-port 0 --world "$WORLD_URL"; fi
  "$NODE" "$CLI" "$@"
}`;

test("the commands of docs/pilot.md print what the page shows, and exit as it says", async () => {
  const { folder, path, read } = project();
  const env = {
    ...process.env,
    NO_COLOR: "1",
    NODE: process.execPath,
    CLI: join(packageRoot, "dist/app/cli/bin.js"),
    WORLD_URL: `http://127.0.0.1:${await freePort()}`,
  };
  function terminal(commands) {
    const shell = spawn("sh", ["-c", `exec 2>&1\n${PRELUDE}\n${commands}`], { cwd: folder, env, detached: true });
    const done = Promise.all([text(shell.stdout), once(shell, "close")]).then(([output, [code]]) => ({ output, code }));
    async function pressCtrlC() {
      if (shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, "SIGINT");
      await done;
    }
    onTestFinished(pressCtrlC);
    return { done, pressCtrlC };
  }

  let agent;
  const verdicts = [];
  for (const [, commands, shown] of STEPS) {
    if (commands.includes("demo agent")) {
      await agent?.pressCtrlC();
      rmSync(path("agent.yaml"), { force: true });
      agent = terminal(commands);
      const ready = vi.waitFor(() => expect(read("agent.yaml")).toContain("world:"), 60_000);
      expect(await Promise.race([ready.then(() => "ready"), agent.done])).toBe("ready");
      continue;
    }
    const { output, code } = await terminal(commands).done;
    expect(code, output).toBe(Number(/# exits (\d)/.exec(commands)?.[1] ?? 0));
    expect(shown, commands).toBeDefined();
    // An ellipsis stands for what differs from run to run, or is left out.
    for (const piece of shown.split(/…|\n/)) expect(unwrapped(output)).toContain(unwrapped(piece));
    verdicts.push(...(output.match(/(?<=^. )(IMPROVED|UNCHANGED|REGRESSED)/gm) ?? []));
  }

  expect(verdicts).toEqual(["IMPROVED", "IMPROVED", "UNCHANGED", "REGRESSED"]);
});
