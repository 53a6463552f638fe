import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { messageOf } from "../../rig/model/errors.ts";
import { type Clock, sleep } from "../../rig/ports/clock.ts";
import { within } from "../channels/within.ts";
import { connect, queueAddress } from "./connect.ts";
import { type Envelope, envelopeIn, type Post } from "./link.ts";

export const PREFIX = "sidetone";
/** Every key is gone this long after its last use. */
export const KEY_LIFE_MS = 10 * 60_000;
/** For farewells, which a queue that is down would hold up for ever. */
export const TIDYING_MS = 1000;

const PRESENCE_MS = 5000;
const BLOCK_SECONDS = 2;
/** A connection that a network dropped without a word is made again after this. */
const SILENCE_MS = 10_000;
const BATCH = 500;
const RETRY_MS = 500;
const ROSTER = `${PREFIX}:workers`;
const PUSH = "redis.call('RPUSH', KEYS[1], ARGV[1]) redis.call('PEXPIRE', KEYS[1], ARGV[2])";

const inboxOf = (id: string) => `${PREFIX}:inbox:${id}`;
const presenceOf = (id: string) => `${PREFIX}:worker:${id}`;

/** What a worker says of itself. It is not sealed, and every release must be able to read it. */
export interface Presence {
  id: string;
  name: string;
  labels: string[];
  version: string;
  places: number;
  calls: number;
}

/** One process's connections to Valkey or Redis: for messages, for its inbox, and for large parcels. */
export class Valkey implements Post {
  /** Safe to print. */
  readonly place: string;
  readonly client: Redis;
  readonly #inbox: Redis;
  readonly #bulk: Redis;
  readonly #clock: Clock;
  #refusal: string | undefined;
  #isClosed = false;

  static async open(url: string, clock: Clock): Promise<Valkey> {
    const address = queueAddress(url);
    const clients: Redis[] = [];
    try {
      for (const socketTimeout of [SILENCE_MS, SILENCE_MS, undefined]) {
        clients.push(await connect(address, { socketTimeout }));
      }
    } catch (error) {
      for (const client of clients) client.disconnect();
      throw error;
    }
    return new Valkey(address.place, clients as [Redis, Redis, Redis], clock);
  }

  private constructor(place: string, clients: [Redis, Redis, Redis], clock: Clock) {
    this.place = place;
    [this.client, this.#inbox, this.#bulk] = clients;
    this.#clock = clock;
  }

  /** What is wrong with the queue now, as a sentence. */
  get trouble(): string | undefined {
    if (this.client.status !== "ready") return `The queue at ${this.place} cannot be reached.`;
    return this.#refusal && `The queue at ${this.place} refuses to be written to: ${this.#refusal}`;
  }

  send(to: string, bytes: Buffer): void {
    void this.#writing(this.client.eval(PUSH, 1, inboxOf(to), bytes, KEY_LIFE_MS));
  }

  async deposit(bytes: Buffer): Promise<string> {
    const key = randomUUID();
    await this.#bulk.set(`${PREFIX}:parcel:${key}`, bytes, "PX", KEY_LIFE_MS);
    return key;
  }

  async collect(key: string): Promise<Buffer | undefined> {
    return (await this.#bulk.getdelBuffer(`${PREFIX}:parcel:${key}`)) ?? undefined;
  }

  async listen(id: string, receive: (envelope: Envelope) => void): Promise<void> {
    const deliver = (bytes: Buffer) => {
      const envelope = envelopeIn(bytes);
      if (envelope) receive(envelope);
    };
    while (!this.#isClosed) {
      try {
        // Sent together, so that a message never waits for a round trip of its own.
        const first = this.#inbox.blpopBuffer(inboxOf(id), BLOCK_SECONDS);
        const rest = this.#inbox.lpopBuffer(inboxOf(id), BATCH);
        const [one, others] = await Promise.all([first, rest]);
        for (const bytes of [...(one ? [one[1]] : []), ...(others ?? [])]) deliver(bytes);
      } catch {
        if (!this.#isClosed) await sleep(this.#clock, RETRY_MS);
      }
    }
  }

  /** It lasts a few seconds. */
  announce(presence: Presence): Promise<void> {
    const { client } = this;
    return this.#writing(
      Promise.all([
        client.set(presenceOf(presence.id), JSON.stringify(presence), "PX", PRESENCE_MS),
        client.multi().sadd(ROSTER, presence.id).pexpire(ROSTER, KEY_LIFE_MS).exec(),
      ]),
    );
  }

  withdraw(id: string): Promise<void> {
    return within(this.#clock, TIDYING_MS, this.client.del(presenceOf(id)));
  }

  /** The workers that are online, by name. */
  async roster(): Promise<Presence[]> {
    const ids = await this.client.smembers(ROSTER);
    const found = ids.length > 0 ? await this.client.mget(ids.map(presenceOf)) : [];
    const gone = ids.filter((_, index) => !found[index]);
    if (gone.length > 0) void this.#writing(this.client.srem(ROSTER, gone));
    const online = found.flatMap((json): Presence[] => (json ? [JSON.parse(json)] : []));
    return online.sort((a, b) => a.name.localeCompare(b.name));
  }

  /** What was sent before this still goes. */
  async close(id?: string): Promise<void> {
    this.#isClosed = true;
    this.#inbox.disconnect();
    if (id) await within(this.#clock, TIDYING_MS, this.client.del(inboxOf(id)));
    this.#bulk.disconnect();
    this.client.disconnect();
  }

  async #writing(command: Promise<unknown>): Promise<void> {
    this.#refusal = await command.then(() => undefined, messageOf);
  }
}
