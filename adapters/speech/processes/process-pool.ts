import type { Priority } from "../../../rig/ports/speech.ts";
import { closedError } from "../speech-error.ts";
import { type ProcessOptions, SpeechProcess } from "./speech-process.ts";

export interface Submission<Result> {
  result: Promise<Result>;
  /** Makes the request live, if it is still waiting. */
  hurry(): void;
}

export interface Pool<Request, Result> {
  submit(request: Request, priority: Priority): Submission<Result>;
}

interface Job<Request, Result> {
  request: Request;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Up to `size` children. A second one starts only when the first is busy. */
export class ProcessPool<Request extends object, Result> implements Pool<Request, Result> {
  readonly #all: SpeechProcess<Request, Result>[];
  /** A stack, so that a child with its model loaded is used before another is started. */
  readonly #idle: SpeechProcess<Request, Result>[];
  readonly #waiting = { live: new Set<Job<Request, Result>>(), background: new Set<Job<Request, Result>>() };
  #closed = false;

  constructor(size: number, options: ProcessOptions) {
    this.#all = Array.from({ length: size }, () => new SpeechProcess(options));
    this.#idle = [...this.#all];
  }

  submit(request: Request, priority: Priority): Submission<Result> {
    const { live, background } = this.#waiting;
    let hurry = () => {};
    const result = new Promise<Result>((resolve, reject) => {
      if (this.#closed) return reject(closedError());
      const job = { request, resolve, reject };
      hurry = () => background.delete(job) && live.add(job);
      this.#waiting[priority].add(job);
      const child = this.#idle.pop();
      if (child) void this.#drain(child);
    });
    return { result, hurry };
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (let job = this.#take(); job; job = this.#take()) job.reject(closedError());
    await Promise.all(this.#all.map((child) => child.stop()));
  }

  async #drain(child: SpeechProcess<Request, Result>): Promise<void> {
    for (let job = this.#take(); job; job = this.#take()) {
      try {
        job.resolve(await child.ask(job.request));
      } catch (error) {
        job.reject(this.#closed ? closedError() : error);
      }
    }
    this.#idle.push(child);
  }

  #take(): Job<Request, Result> | undefined {
    const { live, background } = this.#waiting;
    const queue = live.size > 0 ? live : background;
    const [job] = queue;
    if (job) queue.delete(job);
    return job;
  }
}
