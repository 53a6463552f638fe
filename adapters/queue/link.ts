import { setMaxListeners } from "node:events";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { constants, deflateRaw, inflateRaw } from "node:zlib";
import { fieldsOf, RigError, type RigErrorFields } from "../../rig/model/errors.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import { PeerClock } from "./peer-clock.ts";
import type { Identity, Seal } from "./seal.ts";

/** Anything larger goes round the inbox, so that no live call waits behind a recording. */
const MAX_INLINE_BYTES = 32 * 1024;
const CHUNK_BYTES = 2 ** 20;

/** Two versions of Node with the same one can read each other's messages. */
export const ENCODING_VERSION = serialize(0)[1];

/** What carries the bytes. It can lose or repeat them. */
export interface Post {
  send(to: string, bytes: Buffer): void;
  /** Gives the key that `collect` takes, once. */
  deposit(bytes: Buffer): Promise<string>;
  collect(key: string): Promise<Buffer | undefined>;
}

export interface Envelope {
  linkId: string;
  from: string;
  number: number;
  sealed: Uint8Array;
}

export type Parcel<Value> = { value: Value } | { key: string };

type Message =
  | { name: string; given: unknown; questionId?: number }
  | ({ answers: number; atMs: number } & ({ value: unknown } | { error: RigErrorFields }));

type Calls = Record<string, (given: never) => unknown>;
type Given<Call> = Call extends (given: infer Value) => unknown ? Value : never;

export interface LinkParts {
  linkId: string;
  self: Identity;
  peerId: string;
  post: Post;
  clock: Clock;
}

export function envelopeIn(bytes: Buffer): Envelope | undefined {
  try {
    const envelope = deserialize(bytes);
    return typeof envelope.linkId === "string" && typeof envelope.from === "string" ? envelope : undefined;
  } catch {
    return undefined;
  }
}

const broken = () => new RigError({ code: "interrupted", message: "The link through the queue has closed." });

/** Sealed calls between two processes. Each arrives once and in order, or else the link closes for good. */
export class Link<Theirs extends Calls, Own extends Calls> {
  readonly peerClock = new PeerClock();
  /** When the peer's last message arrived. */
  heardMs: number;
  readonly #parts: LinkParts;
  readonly #own: Own;
  readonly #seal: Seal;
  readonly #closing = new AbortController();
  readonly #questions = new Map<number, { askedMs: number; resolve(value: never): void; reject(error: Error): void }>();
  #sent = 0;
  #received = 0;

  constructor(parts: LinkParts, own: Own) {
    this.#parts = parts;
    this.#own = own;
    this.#seal = parts.self.sealFor(parts.peerId, parts.linkId);
    this.heardMs = parts.clock.nowMs();
    setMaxListeners(0, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  tell<Name extends keyof Theirs & string>(name: Name, given: Given<Theirs[Name]>): void {
    this.#send({ name, given });
  }

  /** Rejects with what the peer threw, or when the link closes. */
  ask<Name extends keyof Theirs & string>(name: Name, given: Given<Theirs[Name]>) {
    return new Promise<Awaited<ReturnType<Theirs[Name]>>>((resolve, reject) => {
      if (this.closed.aborted) return reject(broken());
      const questionId = this.#sent;
      this.#questions.set(questionId, { askedMs: this.#parts.clock.nowMs(), resolve, reject });
      this.#send({ name, given, questionId });
    });
  }

  receive({ number, sealed }: Envelope): void {
    if (this.closed.aborted || number < this.#received) return;
    const message = number === this.#received++ ? this.#opened(sealed) : undefined;
    if (!message) {
      this.close();
      return;
    }
    this.heardMs = this.#parts.clock.nowMs();
    if ("name" in message) {
      void this.#answer(message);
      return;
    }
    const question = this.#questions.get(message.answers);
    this.#questions.delete(message.answers);
    if (question) this.peerClock.note(question.askedMs, message.atMs, this.heardMs);
    if ("error" in message) question?.reject(new RigError(message.error));
    else question?.resolve(message.value as never);
  }

  async wrap<Value>(value: Value): Promise<Parcel<Value>> {
    const bytes = serialize(value);
    if (bytes.length <= MAX_INLINE_BYTES) return { value };
    const packed = await promisify(deflateRaw)(bytes, { level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES });
    return { key: await this.#whileOpen(this.#parts.post.deposit(this.#seal.close(packed))) };
  }

  async unwrap<Value>(parcel: Parcel<Value>): Promise<Value> {
    if ("value" in parcel) return parcel.value;
    const sealed = await this.#whileOpen(this.#parts.post.collect(parcel.key));
    if (!sealed) throw new RigError({ code: "provider", message: "The queue lost what was put in it." });
    return deserialize(await promisify(inflateRaw)(this.#seal.open(sealed), { chunkSize: CHUNK_BYTES }));
  }

  close(): void {
    this.#closing.abort();
    for (const { reject } of this.#questions.values()) reject(broken());
    this.#questions.clear();
  }

  #opened(sealed: Uint8Array): Message | undefined {
    try {
      return deserialize(this.#seal.open(sealed));
    } catch {
      return undefined;
    }
  }

  async #answer({ name, given, questionId }: Extract<Message, { name: string }>): Promise<void> {
    let outcome: { value: unknown } | { error: RigErrorFields };
    try {
      outcome = { value: await (this.#own[name] as (given: unknown) => unknown)(given) };
    } catch (error) {
      outcome = { error: fieldsOf(error) };
    }
    if (questionId !== undefined) this.#send({ answers: questionId, atMs: this.#parts.clock.nowMs(), ...outcome });
  }

  #send(message: Message): void {
    if (this.closed.aborted) return;
    const { linkId, self, peerId, post } = this.#parts;
    const sealed = this.#seal.close(serialize(message));
    post.send(peerId, serialize({ linkId, from: self.id, number: this.#sent++, sealed } satisfies Envelope));
  }

  /** A queue that is down leaves its requests waiting. */
  #whileOpen<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(broken());
      if (this.closed.aborted) giveUp();
      this.closed.addEventListener("abort", giveUp);
      work.then(resolve, reject).finally(() => this.closed.removeEventListener("abort", giveUp));
    });
  }
}
