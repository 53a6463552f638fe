import { ROLES, type Role } from "../../rig/model/copilot.ts";
import { isJsonObject, type JsonObject } from "../../rig/model/values.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import { Listener } from "../agent/voice/listener.ts";
import type { SharedRecogniser } from "../agent/voice/shared-recogniser.ts";
import { cardOn, type Topic, topicsIn } from "./advice.ts";
import type { CopilotDefect } from "./defects.ts";

const END_OF_LINE_MS = 400;
const THINKING_MS = 200;
const LATE_MS = 4500;

export interface CopilotParts {
  clock: Clock;
  defects: CopilotDefect[];
  /** Without one, it hears only text. */
  recogniser?: SharedRecogniser;
  send(message: JsonObject): void;
}

/** One call of the reference copilot. It knows only what the copilot protocol tells it. */
export class Copilot {
  readonly #parts: CopilotParts;
  readonly #raised = new Set<Topic>();
  /** The content of each card that is up. */
  readonly #up = new Map<Topic, string>();
  #context: JsonObject = {};
  #ears: [Role, Listener][] = [];

  constructor(parts: CopilotParts) {
    this.#parts = parts;
  }

  receive(message: JsonObject): void {
    const { type, sampleRate, context, speaker, text } = message;
    const { recogniser, defects } = this.#parts;
    if (type === "start" && typeof sampleRate === "number" && recogniser) {
      this.#ears = ROLES.map((role) => [role, new Listener(sampleRate, recogniser, () => {}, END_OF_LINE_MS)]);
    } else if (type === "context" && isJsonObject(context)) {
      this.#context = context;
      if (!defects.includes("never-withdraws")) for (const topic of this.#raised) this.#advise(topic);
    } else if (type === "utterance" && typeof text === "string") this.#heard(String(speaker), text);
  }

  /** Stereo, customer first. */
  hear(samples: Int16Array): void {
    for (const [side, [role, ear]] of this.#ears.entries()) {
      ear.push(samples.filter((_, at) => at % 2 === side));
      const { words } = ear;
      if (words === undefined || ear.quietMs < END_OF_LINE_MS) continue;
      ear.reset();
      this.#heard(role, words);
    }
  }

  #heard(speaker: string, text: string): void {
    const { clock, defects, send } = this.#parts;
    if (defects.includes("deaf")) return;
    send({ type: "heard", text });
    for (const topic of speaker === "customer" ? topicsIn(text, defects) : []) {
      after(clock, defects.includes("late") ? LATE_MS : THINKING_MS, () => {
        this.#raised.add(topic);
        this.#advise(topic);
      });
    }
  }

  #advise(topic: Topic): void {
    const { defects, send } = this.#parts;
    const card = cardOn(topic, this.#context, defects);
    const content = card && JSON.stringify(card);
    if (content === this.#up.get(topic)) return;
    if (content) this.#up.set(topic, content);
    else this.#up.delete(topic);
    for (const id of defects.includes("duplicates") ? [topic, `${topic}-again`] : [topic]) {
      send(card ? { type: "card", id, ...card } : { type: "withdraw", id });
    }
  }
}
