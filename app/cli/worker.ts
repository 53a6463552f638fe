import { hostname } from "node:os";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { type Presence, Valkey } from "../../adapters/queue/valkey.ts";
import { printable } from "../../reports/terminal/screen.ts";
import { distinct } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import { count } from "../../rig/model/wording.ts";
import { concurrencyOf } from "../concurrency.ts";
import { jsonLog } from "../json-log.ts";
import { labelOf, QUEUE_VARIABLE, wordOf } from "../workers/names.ts";
import { EXIT, type Host } from "./host.ts";

interface Flags {
  queue?: string;
  name?: string;
  label?: string[];
  concurrency?: number;
  list?: boolean;
}

export async function worker(flags: Flags, host: Host): Promise<number> {
  if (!flags.queue) {
    const hint = `Set ${QUEUE_VARIABLE}, or give --queue, to a URL such as redis://127.0.0.1:6379.`;
    throw new RigError({ code: "bad-input", message: "A worker needs a queue.", hint });
  }
  const name = flags.name === undefined ? undefined : wordOf("name", flags.name);
  const labels = distinct(flags.label?.map(labelOf) ?? []);
  const places = concurrencyOf(flags.concurrency);
  // No agent file or module has any use for it.
  delete host.env[QUEUE_VARIABLE];
  const valkey = await Valkey.open(flags.queue, systemClock);
  try {
    if (flags.list) {
      const fits = (each: Presence) =>
        each.name === (name ?? each.name) && labels.every((one) => each.labels.includes(one));
      return printWorkers((await valkey.roster()).filter(fits), valkey.place, host);
    }
    const { work } = await import("../workers/worker.ts");
    const log = jsonLog(host.stderr);
    const own = { name: name ?? `${hostname()}-${process.pid}`, labels, places };
    await work({ valkey, worker: own, env: host.env, clock: systemClock, log: log.info.bind(log) }, host.signal);
    return EXIT.passed;
  } finally {
    await valkey.close();
  }
}

function printWorkers(online: Presence[], place: string, { stdout }: Host): number {
  if (online.length === 0) {
    stdout.write(`No such worker is online at ${place}.\n`);
    return EXIT.failed;
  }
  const width = Math.max(...online.map(({ name }) => name.length));
  for (const { name, labels, calls, places, version } of online) {
    const facts = [
      `${calls} of ${count(places, "place")} in use`,
      labels.join(" ") || "no label",
      `Sidetone ${version}`,
    ];
    stdout.write(`${printable(`${name.padEnd(width)}  ${facts.join(", ")}`)}\n`);
  }
  return EXIT.passed;
}
