import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../../../rig/inputs/inputs.testing.ts";
import { parseProject } from "../../../rig/inputs/load-project.ts";
import { scratchService, scratchStore } from "../service.testing.ts";
import { JobQueue } from "./queue.ts";

export const PACK = `name: orders
requirements:
  greets: { expect: It greets, general: true, says: hello }
scenarios:
  - { id: order-shipped, caller: { script: Where is it? } }
  - id: order-late
    caller: { facts: { pin: { value: "48213", as: digits, secret: true } }, script: "My PIN is {pin}, 48213." }
  - { id: unseen, holdout: true, caller: { script: Hi } }
`;

const channel = (url) => ({ protocol: "openai-chat", url });
export const AGENT = JSON.stringify({
  name: "shop",
  channels: { text: channel("http://127.0.0.1:1/a"), other: channel("http://127.0.0.1:1/b") },
});

/** A service with a project, whose commands are only noted, in `started`. Give two the same `folder` to share a store. */
export function projectService({
  more = "",
  listed = "agents: agent.yaml\npacks: orders.yaml",
  folder = scratchFolder(),
} = {}) {
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write("orders.yaml", PACK);
  write("agent.yaml", AGENT);
  const [started, ended, logged] = [[], [], []];
  const launcher = {
    start: (id, args, hear) =>
      started.push({
        id,
        args: args.map((arg) => arg.replace(`${folder}/`, "")),
        hear,
        exit: (code, signal = null) => hear({ type: "exit", code, signal }),
      }),
    end: (_, how) => ended.push(how),
    isBroken: () => false,
    close() {},
  };
  const context = {
    ...scratchStore(join(folder, "data")),
    env: {},
    now: () => new Date(),
    project: parseProject(`${listed}\n${more}`, join(folder, "sidetone.yaml")),
    log: pino({}, { write: (line) => logged.push(JSON.parse(line)) }),
  };
  context.queue = new JobQueue(context, launcher);
  onTestFinished(() => {
    const closed = context.queue.close();
    for (const job of started) job.exit(130);
    return closed;
  });
  return { ...scratchService(context), ...context, context, folder, write, started, ended, logged };
}
