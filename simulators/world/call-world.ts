import { isDeepStrictEqual } from "node:util";
import { argumentFault } from "../../rig/inputs/pack/arguments.ts";
import { OpenClaims } from "../../rig/measure/open-claims.ts";
import type { CallJob, ToolEvent } from "../../rig/model/call.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import { ANY_REPORT } from "../../rig/model/world.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import type { World, WorldEvent } from "../../rig/ports/world.ts";
import type { BackEnd } from "./back-end.ts";
import { type ReportRequest, readReports } from "./reports.ts";
import { type Answer, applyRules, type Progress, refusal } from "./rules.ts";
import { readArgs, type ToolRequest } from "./tool-request.ts";

/** Every change of state is kept whole, so a few large requests could otherwise fill the store. */
export const MAX_TIMELINE_CHARS = 16 * 2 ** 20;
/** A tool's start and end, and a few mechanisms. */
const REPORTS_PER_TOOL_REQUEST = 5;
/** An agent that gives up on a back end sooner has only itself to blame. */
const FAIR_WAIT_MS = 1000;
/** What can stand in a URL's path without leaving `/tools/`. */
const FORWARDABLE = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u;

export interface CallWorldParts {
  clock: Clock;
  backEnd?: BackEnd;
  /** Resolves once late requests have had their time. */
  linger(): Promise<void>;
  /** After this, no more requests are routed here. */
  leave(): void;
}

/** One call's state and timeline. */
export class CallWorld implements World {
  overLimit = false;
  readonly #job: CallJob;
  readonly #parts: CallWorldParts;
  readonly #timeline: WorldEvent[] = [];
  readonly #listeners: (() => void)[] = [];
  /** Each answers one delayed request. */
  readonly #delayed = new Set<() => void>();
  readonly #forwarded = new Set<Promise<Answer>>();
  readonly #claims: OpenClaims;
  #progress: Progress;
  #counts = { requests: 0, unclaimed: 0, reports: 0, chars: 0 };
  #isReady = false;
  #closed: Promise<WorldEvent[]> | undefined;

  constructor(job: CallJob, parts: CallWorldParts) {
    this.#job = job;
    this.#parts = parts;
    this.#progress = { state: job.world?.state ?? {}, spent: [] };
    this.#claims = new OpenClaims(parts.clock, () => this.#changed());
  }

  get requests(): { tool: string; atMs: number }[] {
    return this.#timeline.flatMap((event) => {
      const begins = event.type === "tool" || (event.type === "agent-tool" && event.stage === "started");
      return begins && event.tool !== undefined ? { tool: event.tool, atMs: event.atMs } : [];
    });
  }

  get pending(): number {
    return this.#delayed.size + this.#forwarded.size + this.#claims.size;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  async ready(signal: AbortSignal): Promise<void> {
    const state = await this.#parts.backEnd?.prepare(signal);
    if (state) this.#note({ type: "back-end-state", atMs: this.#nowMs, moment: "start", state });
    this.#isReady = true;
  }

  request(request: ToolRequest, asked = false): Promise<Answer> {
    // Only the first request over the limit is kept, which bounds the timeline.
    if (this.overLimit) return Promise.resolve(this.#tooMany());
    this.overLimit = ++this.#counts.requests > this.#job.limits.toolRequests || this.#counts.chars > MAX_TIMELINE_CHARS;
    const { tool } = request;
    const { args, refused: unread } = readArgs(request);
    const invalid = unread || this.overLimit ? undefined : argumentFault(this.#job.world, tool, args);
    const refused = this.overLimit ? this.#tooMany() : invalid ? refusal(400, invalid) : unread;
    const atMs = this.#nowMs;
    const event: ToolEvent = { type: "tool", atMs, endMs: atMs, tool, args, status: 0, result: null, ...refused };
    Object.assign(event, asked && { asked }, invalid && { invalid });
    const { backEnd } = this.#parts;
    const answer = refused ?? (backEnd ? this.#forward(backEnd, request, event) : this.#rule(event));
    this.#note(event);
    this.#changed();
    return Promise.resolve(answer);
  }

  ask(tool: string, args: string): Promise<Answer> {
    return this.request({ tool, body: args }, true);
  }

  report(request: ReportRequest): Answer {
    const { reports: taken, chars } = this.#counts;
    const most = chars > MAX_TIMELINE_CHARS ? 0 : this.#job.limits.toolRequests * REPORTS_PER_TOOL_REQUEST - taken;
    const reports = readReports(request, most);
    if (!Array.isArray(reports)) {
      this.noteUnclaimed(ANY_REPORT);
      return reports;
    }
    this.#counts.reports += reports.length;
    for (const report of reports) {
      this.#note({ ...report, atMs: this.#nowMs, ...(report.type === "agent-tool" && { posted: true }) });
      if (report.type === "agent-tool" && (report.stage === "started" || this.#claims.size > 0))
        this.#claims.note(report);
    }
    return { status: 200, result: { accepted: reports.length } };
  }

  noteUnclaimed(tool: string): void {
    if (this.#counts.unclaimed++ >= this.#job.limits.toolRequests) return;
    this.#note({ type: "unclaimed-request", atMs: this.#nowMs, tool });
  }

  /** Cuts short whatever waits on the clock. */
  release(): void {
    for (const answer of this.#delayed) answer();
    this.#claims.close();
  }

  close(): Promise<WorldEvent[]> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<WorldEvent[]> {
    const { backEnd, linger, leave } = this.#parts;
    if (!backEnd || this.#isReady) await linger();
    if (backEnd && this.#isReady) {
      await this.#drain();
      await backEnd.readState().then(
        (state) => state && this.#note({ type: "back-end-state", atMs: this.#nowMs, moment: "end", state }),
        (error) => this.#noteFault(error),
      );
    }
    // A write that is still on its way would land in the next call.
    if (backEnd) await this.#drain();
    leave();
    this.release();
    return this.#timeline;
  }

  async #drain(): Promise<void> {
    while (this.#forwarded.size > 0) await Promise.all(this.#forwarded);
  }

  #rule(event: ToolEvent): Answer | Promise<Answer> {
    const ruling = applyRules(this.#job.world?.tools ?? {}, this.#progress, event.tool, event.args);
    const { status, result, delayMs = 0, progress = this.#progress } = ruling;
    Object.assign(event, { status, result });
    if (!isDeepStrictEqual(progress.state, this.#progress.state)) event.state = progress.state;
    this.#progress = progress;
    if (delayMs <= 0) return { status, result };
    return new Promise((resolve) => {
      const answer = () => {
        cancel();
        this.#delayed.delete(answer);
        event.endMs = this.#nowMs;
        resolve({ status, result });
        this.#changed();
      };
      const cancel = after(this.#parts.clock, delayMs, answer);
      this.#delayed.add(answer);
    });
  }

  #forward(backEnd: BackEnd, request: ToolRequest, event: ToolEvent): Answer | Promise<Answer> {
    if (!FORWARDABLE.test(request.tool)) {
      const refused = refusal(404, "That is no name of a tool.");
      Object.assign(event, refused);
      return refused;
    }
    const noteSlow = () => {
      const { tool, atMs } = event;
      const waitedMs = this.#nowMs - atMs;
      const fairMs = FAIR_WAIT_MS + (this.#job.backEnd?.staged?.[tool]?.delayMs ?? 0);
      if (waitedMs >= fairMs) this.#note({ type: "back-end-slow", atMs: this.#nowMs, tool, waitedMs });
    };
    request.signal?.addEventListener("abort", noteSlow);
    const answered = backEnd
      .forward(request)
      .catch((error) => {
        this.#noteFault(error, request.tool);
        const refused = refusal(502, "The back end gave no usable answer.");
        return { ...refused, recorded: refused.result };
      })
      .then(({ status, result, recorded }) => {
        Object.assign(event, { status, result: recorded, endMs: this.#nowMs });
        this.#counts.chars += JSON.stringify(recorded).length;
        request.signal?.removeEventListener("abort", noteSlow);
        this.#forwarded.delete(answered);
        this.#changed();
        return { status, result };
      });
    this.#forwarded.add(answered);
    return answered;
  }

  get #nowMs(): number {
    return this.#parts.clock.nowMs();
  }

  #note(event: WorldEvent): void {
    this.#timeline.push(event);
    this.#counts.chars += JSON.stringify(event).length;
  }

  #noteFault(error: unknown, tool?: string): void {
    const { code, message, hint = "" } = fieldsOf(error);
    if (code === "interrupted" && tool === undefined) return;
    this.#note({ type: "back-end-fault", atMs: this.#nowMs, tool, detail: `${message} ${hint}`.trim() });
  }

  #tooMany(): Answer {
    const { toolRequests } = this.#job.limits;
    const limit = this.#counts.requests > toolRequests ? `${toolRequests}` : `${MAX_TIMELINE_CHARS / 2 ** 20} MiB of`;
    return refusal(429, `This call has passed its limit of ${limit} tool requests.`);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
