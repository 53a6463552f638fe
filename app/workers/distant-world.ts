import type { Span } from "../../rig/model/call.ts";
import { messageOf } from "../../rig/model/errors.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { ToolAnswer, World, WorldEvent } from "../../rig/ports/world.ts";
import type { CoordinatorLink, WorldChange } from "./protocol.ts";

/** A call's world, which the coordinator serves, as its worker sees it. All its times are by the worker's clock. */
export class DistantWorld implements World {
  pending = 0;
  overLimit = false;
  readonly requests: World["requests"][number][] = [];
  /** The longest that news of a request took to get here. */
  lateMs = 0;
  /** The most by which a time can be out. */
  errorMs = 0;
  /** What the trip to the coordinator and back added to each tool that the agent asked for over its channel. */
  readonly trips: Span[] = [];
  /** Why the timeline is not whole. */
  fault: string | undefined;
  readonly #link: CoordinatorLink;
  readonly #callId: string;
  readonly #clock: Clock;
  readonly #listeners: (() => void)[] = [];
  readonly #opened: Reading;

  constructor(link: CoordinatorLink, callId: string, clock: Clock) {
    this.#link = link;
    this.#callId = callId;
    this.#clock = clock;
    this.#opened = this.#read();
  }

  changed({ pending, overLimit, requests, atMs }: WorldChange): void {
    const { aheadMs } = this.#link.peerClock;
    this.lateMs = Math.max(this.lateMs, this.#clock.nowMs() - (atMs - aheadMs));
    this.pending = pending;
    this.overLimit = overLimit;
    this.requests.push(...requests.map((request) => ({ ...request, atMs: request.atMs - aheadMs })));
    for (const listener of this.#listeners) listener();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  ready(): Promise<void> {
    return this.#link.ask("openWorld", { callId: this.#callId });
  }

  async ask(tool: string, args: string): Promise<ToolAnswer> {
    const askedMs = this.#clock.nowMs();
    try {
      const { answer, tookMs } = await this.#link.ask("askWorld", { callId: this.#callId, tool, args });
      this.trips.push({ startMs: askedMs + tookMs, endMs: this.#clock.nowMs() });
      return answer;
    } catch (error) {
      this.fault = messageOf(error);
      return { status: 502, result: { error: "The world could not be reached." } };
    }
  }

  async close(): Promise<WorldEvent[]> {
    try {
      const events = await this.#link.unwrap(await this.#link.ask("closeWorld", { callId: this.#callId }));
      const ownMs = between(this.#opened, this.#read());
      return events.map((event) => ({
        ...event,
        atMs: ownMs(event.atMs),
        ...("endMs" in event && { endMs: ownMs(event.endMs) }),
      }));
    } catch (error) {
      this.fault = messageOf(error);
      return [];
    }
  }

  #read(): Reading {
    const { aheadMs, errorMs } = this.#link.peerClock;
    this.errorMs = Math.max(this.errorMs, errorMs);
    const ownMs = this.#clock.nowMs();
    return { ownMs, theirMs: ownMs + aheadMs };
  }
}

/** One moment on both clocks. */
interface Reading {
  ownMs: number;
  theirMs: number;
}

/** The clocks drift during a long call, so a time is placed between the readings at its two ends. */
function between(first: Reading, last: Reading): (theirMs: number) => number {
  const [ownSpanMs, theirSpanMs] = [last.ownMs - first.ownMs, last.theirMs - first.theirMs];
  return (theirMs) => {
    const share = theirSpanMs > 0 ? Math.max(0, Math.min(1, (theirMs - first.theirMs) / theirSpanMs)) : 1;
    return theirMs - (first.theirMs - first.ownMs) - share * (theirSpanMs - ownSpanMs);
  };
}
