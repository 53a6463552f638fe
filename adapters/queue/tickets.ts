// A run's waiting calls, as BullMQ jobs. A job holds only a call's id: its worker must claim the call from the run,
// which gives it out once. So a job can safely be posted twice, or outlive its run.
import { randomUUID } from "node:crypto";
import { Queue, QueueKeys, Worker } from "bullmq";
import type { Clock } from "../../rig/ports/clock.ts";
import { within } from "../channels/within.ts";
import { KEY_LIFE_MS, PREFIX, TIDYING_MS, type Valkey } from "./valkey.ts";

const KEYS = new QueueKeys(`${PREFIX}:calls`);
const EXPIRE = "for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ARGV[1]) end";

interface Ticket {
  callId: string;
}

/** BullMQ's own keys never expire by themselves. */
export function renewTickets({ client }: Valkey, name: string, jobIds: string[] = []): Promise<unknown> {
  const keys = [...Object.values(KEYS.getKeys(name)), ...jobIds.map((id) => KEYS.toKey(name, id))];
  return client.eval(EXPIRE, keys.length, ...keys, KEY_LIFE_MS).catch(() => {});
}

export class Tickets {
  readonly #valkey: Valkey;
  readonly #queue: Queue<Ticket>;

  constructor(valkey: Valkey, name: string) {
    this.#valkey = valkey;
    this.#queue = new Queue<Ticket>(name, {
      connection: valkey.client,
      prefix: KEYS.prefix,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.#queue.on("error", () => {});
  }

  /** One that the queue refuses is lost, as any can be. */
  async post(callId: string): Promise<void> {
    const jobId = randomUUID();
    await this.#queue.add("call", { callId }, { jobId }).catch(() => {});
    await renewTickets(this.#valkey, this.#queue.name, [jobId]);
  }

  async waiting(): Promise<number> {
    await renewTickets(this.#valkey, this.#queue.name);
    return this.#queue.getWaitingCount();
  }

  async close(clock: Clock): Promise<void> {
    await within(clock, TIDYING_MS, this.#queue.obliterate({ force: true }));
    await within(clock, TIDYING_MS, this.#queue.close());
  }
}

export interface Taker {
  /** Those already taken go on. */
  pause(): void;
  close(clock: Clock): Promise<void>;
}

/** Takes up to `places` of a run's tickets at once. */
export function takeTickets(
  valkey: Valkey,
  name: string,
  places: number,
  take: (callId: string) => Promise<void>,
): Taker {
  const worker = new Worker<Ticket>(name, ({ data }) => take(data.callId), {
    connection: valkey.client,
    prefix: KEYS.prefix,
    concurrency: places,
    drainDelay: 2,
    runRetryDelay: 500,
    // Only the run may retry a call, as a new attempt.
    skipStalledCheck: true,
  });
  worker.on("error", () => {});
  return {
    pause: () => void worker.pause(true),
    async close(clock) {
      await within(clock, TIDYING_MS, worker.close(true));
      await within(clock, TIDYING_MS, renewTickets(valkey, name));
    },
  };
}
