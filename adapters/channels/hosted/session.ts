import type { WebSocket } from "ws";
import type { Rung } from "../../../rig/model/agent.ts";
import type { ToolClaim } from "../../../rig/model/call.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Dial, DialContext, OpenLeg, Target } from "../../../rig/ports/channel.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { interrupted } from "../../wire/http/failures.ts";
import { openWebSocket, withinConnectTimeout } from "../../wire/websocket/connect.ts";
import type { Ended } from "../../wire/websocket/endings.ts";
import { Link } from "../../wire/websocket/link.ts";
import { pushedTextLeg, type TextWire } from "../pushed-text-leg.ts";
import { errorOf, explained, notTheAgents, type Platform, platformsOwn, quoted } from "./blame.ts";
import { watchPulse } from "./pulse.ts";
import { type PushedTextSettings, pushedTextOptions } from "./settings.ts";

/** A platform may fall back on another model or voice. */
const RECOVERY_MS = 7000;

export type HostedWire = Wire & TextWire;
export type HostedDial<Settings> = (...call: Parameters<Dial<Settings>>) => Promise<HostedWire>;

/** How the caller's side of a call is put in one platform's messages. */
interface Sending {
  sampleRate: number;
  sendDelayMs?: number;
  audio(frame: Int16Array): JsonObject | Buffer;
  text(text: string): JsonObject;
  /** Keeps a call alive while the caller only types. */
  idle?: { everyMs: number; message(): JsonObject | Buffer };
  farewell?: JsonObject;
}

export function overText<Settings extends PushedTextSettings>(dial: HostedDial<Settings>): OpenLeg<Settings> {
  return async (target, context) =>
    pushedTextLeg(await dial(target, context), pushedTextOptions(target.settings), context.clock);
}

export function dialPlatform(
  platform: Platform,
  url: string,
  context: DialContext,
  dial: (bounded: DialContext) => Promise<HostedWire>,
): Promise<HostedWire> {
  return withinConnectTimeout(url, context, dial).catch((error) => {
    throw platformsOwn(platform, error);
  });
}

export function openSession(
  platform: Platform,
  { rung }: Target,
  socket: { address: string; headers: Record<string, string> },
  { clock, signal }: DialContext,
): Promise<Session> {
  const refused = (status: number) =>
    notTheAgents(platform, `answered the WebSocket upgrade with HTTP ${status}`, "", status);
  return openWebSocket({ ...socket, signal, refused }, (opened) => new Session(platform, rung, opened, clock));
}

/** A call on a hosted platform's socket: what is the same whichever platform it is. */
export class Session {
  readonly link: Link;
  /** The call has ended, and neither side hung up. */
  broke = false;
  readonly #platform: Platform;
  readonly #rung: Rung;
  readonly #clock: Clock;
  readonly #socket: WebSocket;
  readonly #inputs = new Mailbox<WireInput>();
  #onEnded: ((ended: Ended) => void) | undefined;
  #busyUntilMs = 0;
  #cancelIdle = () => {};
  #stopPulse = () => {};
  #cancelRecovery: (() => void) | undefined;

  constructor(platform: Platform, rung: Rung, socket: WebSocket, clock: Clock) {
    this.#platform = platform;
    this.#rung = rung;
    this.#clock = clock;
    this.#socket = socket;
    this.link = new Link(socket, clock, "agent", (ended, reason) => explained(platform, ended, reason));
    // Ahead of the link, which would blame the agent.
    socket.prependListener("error", () => this.fail(""));
    const signsOfLife = [rung === "text" ? "text" : "stream", "tool-call", "tool-claim", "ended"];
    this.link.listen((input) => {
      if (signsOfLife.includes(input.type)) this.#recovered();
      if (input.type === "ended") this.#ended(input);
      else this.#inputs.post(input);
    });
  }

  /** Runs `begin`, which sets the link's reader, and waits until it has called `answer`. */
  async answered<T>(signal: AbortSignal, begin: (answer: (value: T) => void) => void): Promise<T> {
    const settled = new AbortController();
    try {
      return await new Promise<T>((resolve, reject) => {
        if (signal.aborted) throw interrupted();
        signal.addEventListener("abort", () => reject(interrupted()), { signal: settled.signal });
        this.#onEnded = (ended) => reject(errorOf(ended));
        begin(resolve);
      });
    } catch (error) {
      await this.link.hangUp();
      throw error;
    } finally {
      settled.abort();
    }
  }

  wire({ sampleRate, sendDelayMs = 0, audio, text, idle, farewell }: Sending): HostedWire {
    const keepAlive = () => {
      if (!idle || this.#rung === "audio") return;
      this.link.send(idle.message());
      this.#cancelIdle = after(this.#clock, idle.everyMs, keepAlive);
    };
    keepAlive();
    this.#stopPulse = watchPulse(this.#socket, this.#clock, (forMs) =>
      this.link.end({
        how: "rig-fault",
        detail: `${this.#platform.name} stalled: it answered no ping for ${duration(forMs)}.`,
      }),
    );
    return {
      sampleRate,
      sendDelayMs,
      carrier: "stream",
      listen: (listener) => this.#inputs.listen(listener),
      pack: (frame) => {
        const message = audio(frame);
        return () => this.link.send(message);
      },
      sendText: (words) => this.link.send(text(words)),
      busy: () => this.#clock.nowMs() < this.#busyUntilMs,
      hangUp: () => {
        this.#cancelIdle();
        this.#stopPulse();
        this.#recovered();
        this.#inputs.close();
        return this.link.hangUp(farewell);
      },
    };
  }

  play(samples: Int16Array): void {
    if (samples.length > 0) this.link.post({ type: "stream", samples });
  }

  /** Typed words come back as they were sent, which is no evidence of hearing. */
  heard(text: string | undefined): void {
    if (text && this.#rung === "audio") this.link.post({ type: "transcript", text });
  }

  claim(claim: ToolClaim): void {
    this.link.post({ type: "tool-claim", claim });
  }

  /** The agent has more to say. It is bounded, in case the platform never says that it has finished. */
  busyFor(lengthMs: number): void {
    this.#busyUntilMs = this.#clock.nowMs() + lengthMs;
  }

  /** The platform has given up on the call. */
  fail(reason: string): void {
    this.link.end(explained(this.#platform, { how: "lost", detail: "" }, reason));
  }

  /** An error that the call may outlive, unless it is the account's or the settings'. */
  warn(reason: string): void {
    if (notTheAgents(this.#platform, "", reason)) this.fail(reason);
    else {
      this.link.remark(`${this.#platform.name} reported ${quoted(reason)}`);
      this.failUnlessItRecovers(reason);
    }
  }

  /** Silence after the platform's own failure must not pass for a mute agent. */
  failUnlessItRecovers(reason: string): void {
    this.#cancelRecovery ??= after(this.#clock, RECOVERY_MS, () => this.fail(reason));
  }

  #recovered(): void {
    this.#cancelRecovery?.();
    this.#cancelRecovery = undefined;
  }

  /** Audio comes faster than it is played, so a goodbye is often still queued when the agent hangs up. */
  #ended(ended: Ended): void {
    this.broke = ended.how !== "hung-up";
    this.#stopPulse();
    this.#onEnded?.(ended);
    const end = () => this.#inputs.post({ ...ended, type: "ended" });
    if (ended.how === "hung-up" && this.#rung !== "text") this.#inputs.post({ type: "mark", reached: end });
    else end();
  }
}
