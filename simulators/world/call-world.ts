import { isDeepStrictEqual } from "node:util";
import type { CallJob, ToolEvent, UnclaimedEvent } from "../../rig/model/call.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import type { World } from "../../rig/ports/world.ts";
import { type Answer, applyRules, type Progress, type Ruling, refusal } from "./rules.ts";
import { readArgs, type ToolRequest } from "./tool-request.ts";

/** Every change of state is kept whole, so a few large requests could otherwise fill the store. */
export const MAX_TIMELINE_CHARS = 16 * 2 ** 20;

type Timeline = (ToolEvent | UnclaimedEvent)[];

/** One call's state and timeline. */
export class CallWorld implements World {
  overLimit = false;
  readonly #job: CallJob;
  readonly #clock: Clock;
  readonly #leave: () => Promise<void>;
  readonly #timeline: Timeline = [];
  readonly #listeners: (() => void)[] = [];
  /** Each answers one delayed request. */
  readonly #delayed = new Set<() => void>();
  #progress: Progress;
  #requests = 0;
  #unclaimed = 0;
  #timelineChars = 0;
  #closed: Promise<Timeline> | undefined;

  /** `leave` resolves once no more requests will be routed here. */
  constructor(job: CallJob, clock: Clock, leave: () => Promise<void>) {
    this.#job = job;
    this.#clock = clock;
    this.#leave = leave;
    this.#progress = { state: job.world?.state ?? {}, spent: [] };
  }

  get requests(): ToolEvent[] {
    return this.#timeline.filter((event) => event.type === "tool");
  }

  get pending(): number {
    return this.#delayed.size;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  request(request: ToolRequest): Promise<Answer> {
    // Only the first request over the limit is kept, which bounds the timeline.
    if (this.overLimit) return Promise.resolve(this.#tooMany());
    this.overLimit = ++this.#requests > this.#job.limits.toolRequests || this.#timelineChars > MAX_TIMELINE_CHARS;
    const { tool } = request;
    const { args, refused } = readArgs(request);
    const ruling: Ruling = this.overLimit
      ? this.#tooMany()
      : (refused ?? applyRules(this.#job.world?.tools ?? {}, this.#progress, tool, args));
    const { status, result, delayMs = 0, progress = this.#progress } = ruling;
    const atMs = this.#clock.nowMs();
    const event: ToolEvent = { type: "tool", atMs, endMs: atMs, tool, args, status, result };
    if (!isDeepStrictEqual(progress.state, this.#progress.state)) event.state = progress.state;
    this.#progress = progress;
    this.#timeline.push(event);
    this.#timelineChars += JSON.stringify(event).length;
    const answered = delayMs > 0 ? this.#delay(event, delayMs) : Promise.resolve();
    this.#changed();
    return answered.then(() => ({ status, result }));
  }

  async ready(): Promise<void> {}

  ask(tool: string, args: string): Promise<Answer> {
    return this.request({ tool, body: args });
  }

  noteUnclaimed(tool: string): void {
    if (this.#unclaimed++ >= this.#job.limits.toolRequests) return;
    this.#timeline.push({ type: "unclaimed-request", atMs: this.#clock.nowMs(), tool });
  }

  answerDelayed(): void {
    for (const answer of this.#delayed) answer();
  }

  close(): Promise<Timeline> {
    this.#closed ??= this.#leave().then(() => {
      this.answerDelayed();
      return this.#timeline;
    });
    return this.#closed;
  }

  #delay(event: ToolEvent, delayMs: number): Promise<void> {
    return new Promise((resolve) => {
      const answer = () => {
        cancel();
        this.#delayed.delete(answer);
        event.endMs = this.#clock.nowMs();
        resolve();
        this.#changed();
      };
      const cancel = after(this.#clock, delayMs, answer);
      this.#delayed.add(answer);
    });
  }

  #tooMany(): Answer {
    const { toolRequests } = this.#job.limits;
    const limit = this.#requests > toolRequests ? `${toolRequests}` : `${MAX_TIMELINE_CHARS / 2 ** 20} MiB of`;
    return refusal(429, `This call has passed its limit of ${limit} tool requests.`);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
