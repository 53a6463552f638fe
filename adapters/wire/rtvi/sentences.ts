import type { BotOutput } from "./messages.ts";

/** A bot with more than this waiting is not reporting its progress. */
const MAX_WAITING = 200;

/**
 * Gives each sentence once, as the bot begins it. A voice with word timings announces its sentences well ahead of their
 * sound, and those that an interruption drops were never said.
 */
export class Sentences {
  readonly #say: (text: string) => void;
  #playing: BotOutput | undefined;
  #waiting: BotOutput[] = [];
  #announces = false;

  constructor(say: (text: string) => void) {
    this.#say = say;
  }

  take(output: BotOutput): void {
    const status = output.spoken_status;
    if (!(status ? output.will_be_spoken : output.spoken)) return;
    if (status === "new") this.#announce(output);
    else if (this.#announces) this.#follow(output);
    // A speech-to-speech service, and any bot of RTVI 1, only reports what it has said.
    else if (status !== "in-progress") this.#say(output.text);
  }

  interrupt(): void {
    this.#waiting = [];
    this.#playing = undefined;
  }

  /** Nothing cut the bot short, so it meant all that it announced, whether or not that made a sound. */
  finish(): void {
    while (this.#waiting.length > 0) this.#next();
    this.#playing = undefined;
  }

  #announce(output: BotOutput): void {
    this.#announces = true;
    this.#waiting.push(output);
    if (!this.#playing || output.segment_id === undefined || this.#waiting.length > MAX_WAITING) this.#next();
  }

  #follow({ segment_id: id, text, spoken_status }: BotOutput): void {
    // Some versions give a finished sentence an id of its own.
    const known = [this.#playing, ...this.#waiting];
    const sentence =
      known.find((one) => one?.segment_id === id) ?? known.find((one) => one?.text.trim() === text.trim());
    if (!sentence) return;
    while (this.#playing !== sentence) this.#next();
    if (spoken_status === "completed") this.#next();
  }

  #next(): void {
    this.#playing = this.#waiting.shift();
    if (this.#playing) this.#say(this.#playing.text);
  }
}
