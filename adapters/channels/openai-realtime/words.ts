import { MAX_AGENT_TEXT_CHARS } from "../../../rig/model/limits.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";

interface Sentence {
  text: string;
  whole: boolean;
  begun: boolean;
}

/** Gives the transcript of the agent's speech a sentence at a time, as the audio that came before each is played. */
export class Words {
  readonly #post: (input: WireInput) => void;
  #sentences: Sentence[] = [];
  #open: Sentence | undefined;

  constructor(post: (input: WireInput) => void) {
    this.#post = post;
  }

  add(delta: string): void {
    const sofar = this.#open?.text ?? "";
    const ends = /^\s/.test(delta) ? /[.!?]["”]?$/ : /(?:[.!?]\s|[。！？])$/;
    if (ends.test(sofar.slice(-2)) || sofar.length > MAX_AGENT_TEXT_CHARS) this.close();
    if (this.#open) {
      this.#open.text += delta;
      return;
    }
    const sentence = { text: delta, whole: false, begun: false };
    this.#open = sentence;
    this.#sentences.push(sentence);
    const reached = () => {
      sentence.begun = true;
      this.#give();
    };
    this.#post({ type: "mark", reached });
  }

  /** `transcript` stands in where the server sent no deltas. */
  close(transcript?: string): void {
    if (!this.#open && transcript) this.add(transcript);
    if (this.#open) this.#open.whole = true;
    this.#open = undefined;
    this.#give();
  }

  /** Call it before the audio is cleared, since that reaches every mark. */
  interrupt(): void {
    this.#sentences = [];
    this.#open = undefined;
  }

  #give(): void {
    while (this.#sentences[0]?.whole && this.#sentences[0].begun) {
      const text = this.#sentences.shift()?.text.trim();
      if (text) this.#post({ type: "text", text });
    }
  }
}
