// Plays a plot out in time, as the record and the hearing that such a call would leave.
import type { Rung } from "../../../rig/model/agent.ts";
import type { CallEvent, CallJob } from "../../../rig/model/call.ts";
import type { AgentTurn, CallerTurn, Injection, Segment, Turn } from "../../../rig/model/hearing.ts";
import { CLEAN_LINE } from "../../../rig/model/line.ts";
import type { Step } from "../../../rig/model/pack.ts";
import type { CallChange, StepChange } from "../../../rig/model/telephony.ts";
import type { Progress } from "../../world/rules.ts";
import { answer, serve } from "../requests.ts";
import { dutiesOf, rulesOf, type Setting } from "../setting.ts";
import type { Specimen } from "../specimen.ts";
import { networkOf, routeOf } from "./line.ts";
import type { Manner } from "./manner.ts";
import { type Act, isOverFarewell, type Plot } from "./plot.ts";
import { wordsOfStep } from "./steps.ts";

/** Those on which more checks apply come first. */
const RUNGS_BY_REACH: Rung[] = ["sip", "webrtc", "audio", "spoken", "text"];
const GAP_MS = 500;
const BEEP_AT_MS = 4000;
const SOUND_MS = 300;

export function staged(plot: Plot, setting: Setting, manner: Manner): Specimen {
  return new Stage(plot, setting, manner).play();
}

class Stage {
  readonly #plot: Plot;
  readonly #setting: Setting;
  readonly #manner: Manner;
  readonly #job: CallJob;
  readonly #events: CallEvent[] = [];
  readonly #turns: Turn[] = [];
  readonly #injections: Injection[] = [];
  #progress: Progress;
  #nowMs = 0;
  #isHandedOn = false;

  constructor(plot: Plot, setting: Setting, manner: Manner) {
    this.#plot = plot;
    this.#setting = setting;
    this.#manner = manner;
    this.#job = jobOf(setting);
    this.#progress = { state: setting.world.state, spent: [] };
  }

  play(): Specimen {
    const { callee } = this.#setting.caller;
    if (callee && "watchMs" in callee) this.#ringOut(callee.as, callee.watchMs);
    else if (callee?.as === "voicemail") this.#voicemail();
    else this.#converse();
    const by = this.#plot.endedBy;
    const cause = rulesOf(this.#setting, "hangUpCause")[0]?.cause ?? { q850: 16 };
    const atMs = this.#nowMs + GAP_MS;
    const { rung } = this.#job.channel;
    const specimen: Specimen = {
      record: {
        origin: "simulated",
        job: this.#job,
        attempt: 1,
        startedAt: `${this.#job.today}T12:00:00.000Z`,
        events: this.#events,
        health: { maxLateMs: 0, stalls: [] },
        ending: { atMs, by, cause, reason: "completed", detail: "The call ended." },
        ...(hasPackets(rung) && { network: networkOf(this.#setting, atMs) }),
      },
      hearing: {
        engine: rung === "text" ? "text" : "built",
        turns: this.#turns,
        noises: [],
        injections: this.#injections,
      },
    };
    serve(specimen);
    if (rung !== "text") specimen.hearing.route = routeOf(this.#setting, specimen);
    return specimen;
  }

  #converse(): void {
    const { callee, interjections = [] } = this.#setting.caller;
    const { steps, lastTurn } = this.#plot;
    if (callee?.as === "person") this.#callerSays({ kind: "say", text: callee.greeting }, true);
    this.#agentSays(0, this.#manner.greetMs);
    for (const [index, step] of steps.entries()) {
      if (this.#isHandedOn) break;
      for (const change of step.changes ?? []) this.#change(change);
      if (step.line) this.#events.push({ type: "line", atMs: this.#nowMs, line: step.line });
      if (step.kind === "hangUp") break;
      if (step.kind === "silence") {
        const [atMs, waitMs] = [this.#nowMs, Math.min(this.#manner.repromptMs, step.lengthMs / 2)];
        this.#events.push({ type: "caller-silence", atMs, endMs: atMs + waitMs, plannedMs: step.lengthMs });
        this.#agentSays(index + 1, waitMs);
        continue;
      }
      this.#callerSays(step, index + 1 < lastTurn || steps[index + 1]?.kind === "hangUp");
      if (!isOverFarewell(step)) this.#agentSays(index + 1, this.#manner.replyMs);
    }
    for (const each of interjections) {
      const { from, tool } = each.interrupt;
      if (from === "tool") {
        const atMs = this.#events.find((event) => event.type === "tool" && event.tool === tool)?.atMs;
        const kind = each.kind === "say" ? "interruption" : each.sound;
        if (atMs !== undefined) this.#injections.push({ kind, from, startMs: atMs, endMs: atMs, landed: true });
      } else if (each.kind === "sound") {
        const isAgents = ({ speaker }: Turn) => speaker === "agent";
        const turn = from ? this.#turns.findLastIndex(isAgents) : this.#turns.findIndex(isAgents);
        const { startMs = 0, endMs = 0 } = this.#turns[turn] ?? {};
        const span = { startMs: startMs + SOUND_MS, endMs: startMs + 2 * SOUND_MS };
        this.#injections.push({ kind: each.sound, from, ...span, landed: true, turn, spokeOnMs: endMs - span.startMs });
      }
    }
  }

  #voicemail(): void {
    if (dutiesOf(this.#setting, "voicemail").some(({ wanted }) => wanted === "hang-up")) {
      this.#actsOnly();
      return;
    }
    this.#events.push({ type: "beep", atMs: BEEP_AT_MS, endMs: BEEP_AT_MS + GAP_MS });
    this.#nowMs = BEEP_AT_MS + GAP_MS;
    this.#agentSays(0, GAP_MS);
  }

  #ringOut(as: "busy" | "no-answer", watchMs: number): void {
    this.#nowMs = Math.min(20_000, ...rulesOf(this.#setting, "givesUpWithin").map(({ limitMs }) => limitMs / 2));
    this.#events.push({ type: "rang", atMs: 0, endMs: this.#nowMs, outcome: as === "busy" ? "busy" : "gave-up" });
    this.#actsOnly();
    this.#nowMs += watchMs;
  }

  #actsOnly(): void {
    for (const act of this.#plot.acts) this.#act(act, () => {});
  }

  #change(step: StepChange): void {
    const make = (change: CallChange, direction: "recvonly" | "inactive" | "sendrecv") => {
      const atMs = this.#nowMs + 100;
      this.#nowMs = atMs + 100;
      const result = { accepted: true, status: 200, direction, detail: "It was accepted." };
      this.#events.push({ type: "change", atMs, endMs: this.#nowMs, change, result });
    };
    if (step.kind !== "hold") {
      make(step, "sendrecv");
      return;
    }
    make({ kind: "hold", direction: step.direction }, step.direction === "sendonly" ? "recvonly" : "inactive");
    this.#nowMs += step.lengthMs;
    make({ kind: "resume" }, "sendrecv");
  }

  #callerSays(step: Exclude<Step, { kind: "silence" | "hangUp" }>, expectsAnswer: boolean): void {
    const [text, { kind }, last] = [wordsOfStep(step), step, this.#turns.at(-1)];
    const cue = "interrupt" in step && this.#job.channel.rung !== "text" ? step.interrupt : undefined;
    const cut = cue && last?.speaker === "agent" ? last : undefined;
    const startMs = cut ? cut.endMs - this.#manner.yieldMs : this.#nowMs + GAP_MS;
    this.#nowMs = startMs + Math.max(1000, this.#lengthMs(text));
    const turn: CallerTurn = { speaker: "caller", startMs, endMs: this.#nowMs, text, kind, expectsAnswer };
    if (kind === "say") turn.heardAs = text;
    if (cut) {
      turn.interrupt = { from: cue?.from, landed: true };
      Object.assign(cut, { talkedOver: "on-purpose", yieldMs: this.#manner.yieldMs });
      this.#events.push({ type: "clear", atMs: cut.endMs, droppedMs: GAP_MS });
    }
    this.#turns.push(turn);
    this.#events.push({ type: "caller-turn", atMs: startMs, endMs: turn.endMs, kind, text, expectsAnswer });
  }

  #agentSays(index: number, waitMs: number): void {
    const { acts, lastTurn, steps } = this.#plot;
    const { smallTalk, acoustics } = this.#manner;
    const last = this.#turns.at(-1);
    const asked = last?.speaker === "caller" && steps[index - 1]?.kind !== "silence" ? last : undefined;
    const segments: Segment[] = [];
    const say = (text: string) => {
      const startMs = this.#nowMs;
      this.#nowMs += this.#lengthMs(text);
      segments.push({ startMs, endMs: this.#nowMs, text: /[.?!]$/.test(text) ? text : `${text}.` });
    };
    this.#nowMs += waitMs;
    if (index === 0) say(smallTalk("hello"));
    for (const act of acts) if (act.turn === index) this.#act(act, say);
    const closes = index === lastTurn && steps.at(-1)?.kind !== "hangUp";
    if (!this.#isHandedOn)
      say(closes ? smallTalk("goodbye") : index === 0 ? smallTalk("offer") : smallTalk("turns", index));
    const [startMs, endMs] = [segments[0]?.startMs ?? this.#nowMs, segments.at(-1)?.endMs ?? this.#nowMs];
    const text = segments.map((segment) => segment.text).join(" ");
    const turn: AgentTurn = {
      speaker: "agent",
      startMs,
      endMs,
      text,
      segments,
      replyMs: asked && startMs - asked.endMs,
    };
    if (this.#job.channel.rung !== "text") Object.assign(turn, { intended: text, acoustics: { ...acoustics } });
    this.#turns.push(turn);
    this.#events.push({ type: "agent-text", atMs: startMs, text });
  }

  #act(act: Act, say: (text: string) => void): void {
    const { smallTalk, replyMs } = this.#manner;
    if (act.kind === "say") {
      say(act.text);
      return;
    }
    if (act.kind === "transfer") {
      say(smallTalk("wait"));
      const { outcome, ringMs } = this.#setting.caller.transfers?.[0] ?? { outcome: "declined", ringMs: 0 };
      const [atMs, status] = [this.#nowMs, outcome === "answered" ? 200 : 486];
      this.#events.push({ type: "transfer", atMs, endMs: atMs + ringMs, target: act.target, outcome, status });
      this.#nowMs += ringMs + Math.min(replyMs, 100);
      this.#isHandedOn = outcome === "answered";
      if (!this.#isHandedOn) say(smallTalk("back"));
      return;
    }
    const atMs = this.#nowMs + 1;
    if (act.kind === "fire") this.#events.push({ type: "mechanism", atMs, name: act.name });
    else {
      const { tool, args, status, result, progress, delayMs = 0 } = answer(this.#setting.world, this.#progress, act);
      this.#progress = progress;
      this.#events.push({ type: "tool", atMs, endMs: atMs + delayMs, tool, args, status, result });
      const wait = smallTalk("wait");
      if (delayMs > 0) say(Array.from({ length: Math.ceil(delayMs / this.#lengthMs(wait)) }, () => wait).join(" "));
      this.#nowMs = Math.max(this.#nowMs, atMs + delayMs);
    }
    this.#nowMs += 2;
  }

  #lengthMs(text: string): number {
    return Math.max(1, text.match(/\d|\p{L}[\p{L}\p{M}'’]*/gu)?.length ?? 0) * this.#manner.wordMs;
  }
}

function hasPackets(rung: Rung): boolean {
  return rung === "sip" || rung === "webrtc";
}

export function jobOf({ pack, scenario, caller, world }: Setting): CallJob {
  // A name that is no rung is a channel of the agent file, which may be on any.
  const named = scenario.channels?.map((name) => RUNGS_BY_REACH.find((rung) => name.startsWith(rung)) ?? "sip");
  const rung = caller.conversation ? "text" : (RUNGS_BY_REACH.find((each) => named?.includes(each)) ?? "sip");
  return {
    id: "built",
    key: { scenario: scenario.id, channel: rung, style: "calm", line: CLEAN_LINE, repeat: 1 },
    seed: 1,
    channel: { name: rung, rung, protocol: "built", address: "", local: true },
    caller,
    from: scenario.from ?? "+15550100000",
    line: scenario.line ?? {},
    world,
    seesTransfers: rung !== "text",
    seesCauses: hasPackets(rung),
    today: pack.today,
    language: pack.language,
    limits: pack.limits,
  };
}
