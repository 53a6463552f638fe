import type { Rung } from "../../rig/model/agent.ts";
import { messageOf } from "../../rig/model/errors.ts";
import { deriveSeed, seededRandom } from "../../rig/model/random.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import type { IncomingCall } from "../../rig/ports/wire.ts";
import { cancellable } from "./cancellable-tools.ts";
import { DEFECTS, type Defect, type DefectName } from "./defects.ts";
import type { Business, Dialogue, Tools } from "./dialogue/dialogue.ts";
import type { LogEntry, Note } from "./log.ts";
import type { Phrasebook } from "./voice/phrasebook.ts";
import { type SessionParts, type Voice, VoiceSession } from "./voice/session.ts";
import { type SharedRecogniser, shareRecogniser } from "./voice/shared-recogniser.ts";
import { TURN_TAKING } from "./voice/turn-taking.ts";

/** All that the agent is told about a call. */
export type Caller = Pick<IncomingCall, "rung" | "callId" | "from">;

export interface AgentParts {
  business: Business;
  defects: DefectName[];
  clock: Clock;
  toolsFor(caller: Caller, note: Note): Tools;
  /** Without it, voice calls are turned down. */
  speech?: { recogniser: Recogniser; phrasebook: Phrasebook };
  log?(entry: LogEntry): void;
}

export interface Conversation {
  dialogue: Dialogue;
  defects: Defect[];
  note: Note;
  cancelTools(): boolean;
}

/** The reference agent without its servers. */
export class Agent {
  readonly #parts: AgentParts;
  readonly #sessions = new Set<VoiceSession>();
  readonly #recogniser: SharedRecogniser | undefined;
  #unnamedCalls = 0;

  constructor(parts: AgentParts) {
    this.#parts = parts;
    this.#recogniser = parts.speech && shareRecogniser(parts.speech.recogniser);
  }

  /** Gives nothing if the call is turned down. */
  converse(caller: Caller): Conversation | undefined {
    const { business, clock, toolsFor, log, speech } = this.#parts;
    const { rung, callId = `unnamed-${++this.#unnamedCalls}` } = caller;
    const startMs = clock.nowMs();
    const note: Note = (entry) => log?.({ callId, rung, atMs: Math.round(clock.nowMs() - startMs), ...entry });
    const names = this.#parts.defects.filter((name) => affects(DEFECTS[name], rung));
    const defects = names.map((name): Defect => DEFECTS[name]);
    const rejects = defects.some((defect) => defect.rejects) || (rung !== "text" && !speech);
    note({ type: rejects ? "rejected" : "answered" });
    if (rejects) return undefined;
    const random = seededRandom(deriveSeed(callId));
    const { tools, cancelTools } = cancellable(toolsFor(caller, note));
    const healthy = business.start(tools, new Set(names), { note, random });
    const dialogue = defects.reduce((inner, defect) => defect.dialogue?.(inner, clock) ?? inner, healthy);
    return { dialogue, defects, note, cancelTools };
  }

  /** Holds a voice call to its end. Never rejects. */
  async answer(call: IncomingCall): Promise<void> {
    const { clock, speech } = this.#parts;
    const recogniser = this.#recogniser;
    const conversation = this.converse(call);
    if (!conversation || !speech || !recogniser) return call.reject();
    const { dialogue, defects, note, cancelTools } = conversation;
    try {
      const wire = await call.answer();
      const voice: Voice = (sentences) => speech.phrasebook.speak(sentences, wire.sampleRate);
      const healthy = { wire, clock, dialogue, voice, note, recogniser, cancelTools, turnTaking: TURN_TAKING };
      const session = new VoiceSession(defects.reduce(damage, healthy));
      this.#sessions.add(session);
      await session.ended;
      this.#sessions.delete(session);
    } catch (error) {
      note({ type: "problem", detail: `The call did not connect. ${messageOf(error)}` });
    }
  }

  async hangUpAll(): Promise<void> {
    const sessions = [...this.#sessions];
    for (const session of sessions) session.end("agent");
    await Promise.all(sessions.map((session) => session.ended));
  }
}

function affects(defect: Defect, rung: Rung): boolean {
  return defect.rungs?.includes(rung) ?? true;
}

function damage(parts: SessionParts, defect: Defect): SessionParts {
  return {
    ...parts,
    voice: defect.voice?.(parts.voice) ?? parts.voice,
    recogniser: defect.recogniser?.(parts.recogniser) ?? parts.recogniser,
    turnTaking: { ...parts.turnTaking, ...defect.turnTaking },
    ...defect.session?.(parts),
  };
}
