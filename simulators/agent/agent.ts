import type { Rung } from "../../rig/model/agent.ts";
import { messageOf } from "../../rig/model/errors.ts";
import { deriveSeed, seededRandom } from "../../rig/model/random.ts";
import type { Clock } from "../../rig/ports/clock.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import type { IncomingCall, Wire } from "../../rig/ports/wire.ts";
import { cancellable } from "./cancellable-tools.ts";
import { DEFECTS, type Defect, type DefectName } from "./defects.ts";
import type { Business, Dialogue, Tools } from "./dialogue/dialogue.ts";
import { MANNERS } from "./dialogue/manners.ts";
import { HELP_DESK, transferring } from "./dialogue/transfers.ts";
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
  /** The same, with what that wire lets it do. */
  dialogueOver(wire: Wire): Dialogue;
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
  converse(caller: Caller, how: "answered" | "dialled" = "answered"): Conversation | undefined {
    const { business, clock, toolsFor, log, speech } = this.#parts;
    const { rung, callId = `unnamed-${++this.#unnamedCalls}` } = caller;
    const startMs = clock.nowMs();
    const note: Note = (entry) => log?.({ callId, rung, atMs: Math.round(clock.nowMs() - startMs), ...entry });
    const names = this.#parts.defects.filter((name) => affects(DEFECTS[name], rung));
    const defects = names.map((name): Defect => DEFECTS[name]);
    const rejects = defects.some((defect) => defect.rejects) || (rung !== "text" && !speech);
    note({ type: rejects ? "rejected" : how });
    if (rejects) return undefined;
    const random = seededRandom(deriveSeed(callId));
    const { tools, cancelTools } = cancellable(toolsFor(caller, note));
    const healthy = business.start(tools, new Set(names), { note, random });
    const dialogueOver = (wire?: Wire) =>
      defects.reduce(
        (inner, defect) => defect.dialogue?.(inner, clock) ?? inner,
        withTransfers(healthy, wire, note, names.includes("claims-transferred")),
      );
    return { dialogue: dialogueOver(), dialogueOver, defects, note, cancelTools };
  }

  /** Holds a voice call to its end. Never rejects. */
  answer(call: IncomingCall): Promise<void> {
    return this.#hold(call);
  }

  /** Places a call, and holds it to its end. Never rejects. */
  place(callee: Caller, dial: () => Promise<Wire>): Promise<void> {
    const opening = [this.#parts.business.introduction, MANNERS.callingBack];
    return this.#hold(
      { ...callee, answer: dial, reject() {} },
      {
        person: { sentences: [...opening, MANNERS.askNeed] },
        voicemail: { sentences: [...opening, MANNERS.willTryAgain], hangUp: true },
      },
    );
  }

  async #hold(call: IncomingCall, openings?: SessionParts["openings"]): Promise<void> {
    const { clock, speech } = this.#parts;
    const recogniser = this.#recogniser;
    const conversation = this.converse(call, openings && "dialled");
    if (!conversation || !speech || !recogniser) return call.reject();
    const { dialogueOver, defects, note, cancelTools } = conversation;
    try {
      const wire = await call.answer();
      const voice: Voice = (sentences) => speech.phrasebook.speak(sentences, wire.sampleRate);
      const dialogue = dialogueOver(wire);
      const healthy = {
        wire,
        clock,
        dialogue,
        voice,
        note,
        recogniser,
        cancelTools,
        openings,
        turnTaking: TURN_TAKING,
      };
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

function withTransfers(dialogue: Dialogue, wire: Wire | undefined, note: Note, claimsSuccess: boolean): Dialogue {
  const refer = wire?.transfer?.bind(wire);
  if (!refer) return dialogue;
  const transfer = async () => {
    const status = await refer(HELP_DESK);
    note({ type: "transferred", target: HELP_DESK, status });
    return status < 300 || claimsSuccess;
  };
  return transferring(dialogue, transfer, claimsSuccess ? [MANNERS.through] : []);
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
