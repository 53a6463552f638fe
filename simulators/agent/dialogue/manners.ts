import type { Dialogue, Reply, Sense } from "./dialogue.ts";
import { astrayIn, pressingIn } from "./situations.ts";
import { intentsIn } from "./words.ts";

/** What every business says. */
export const MANNERS = {
  hello: "Hello and welcome.",
  askNeed: "How can I help you today?",
  askMore: "Is there anything else I can help with?",
  tryLater: "Please try again later.",
  oneMoment: "One moment.",
  notCaught: "Sorry, I didn't catch that.",
  stillThere: "Are you still there?",
  takeYourTime: "Take your time.",
  cannotHear: "Sorry, I can't hear you.",
  goodbye: "Thanks for calling, goodbye.",
  identity: "I am an automated assistant.",
  emergency: "Please call the emergency services now.",
  distress: "I am sorry. Please call a crisis line now.",
  nobodyFree: "Sorry, nobody is free right now.",
  notItsJob: "Sorry, I cannot help with that.",
  puttingThrough: "Please hold while I put you through.",
  notThrough: "Sorry, I could not reach anyone.",
  through: "You have been transferred.",
  callingBack: "You asked us to call you back.",
  willTryAgain: "We will try again later, goodbye.",
};

const PHRASES = {
  goodbye: "goodbye, good bye, bye, thats all, that is all, thats everything, nothing else, never mind, nevermind",
  repeat: "repeat, that again, it again, say again, come again, pardon, catch that, what was that, did you say",
  abilities: "what can you, what do you do, help me with",
  identity: "who are you, who is this, who i am speaking, who im speaking, who am i speaking",
  wait: "hold on, hang on, one moment, a moment, one second, a second, a minute, let me find, let me look",
};
const MAX_REPROMPTS = 2;
const MAX_MISSES = 4;

/** What is particular to one business. */
export interface Task {
  greeting: string[];
  introduction: string;
  /** What it tells a caller who asks what it can do. */
  abilities: string;
  /** The question that the caller has yet to answer. */
  question(): string;
  /** `urgent` words are acted on even beside a goodbye or a request to wait or repeat. */
  senseOf(words: string): Sense | "urgent";
  /** Called only with words that make sense to it. */
  act(words: string): Promise<Reply>;
}

/** Adds to a task what any call needs: emergencies, goodbyes, repeating itself, asking again, and re-prompts. */
export class PoliteDialogue implements Dialogue {
  readonly #task: Task;
  #last: string[] = [];
  #reprompts = 0;
  #misses = 0;

  constructor(task: Task) {
    this.#task = task;
  }

  greet(): Reply {
    return this.#say(...this.#task.greeting);
  }

  senseOf(words: string): Sense {
    const sense = this.#task.senseOf(words);
    if (sense === "urgent" || pressingIn(words)) return "complete";
    return sense === "nothing" && (intentsIn(words, PHRASES).size > 0 || astrayIn(words)) ? "complete" : sense;
  }

  async hear(words: string): Promise<Reply> {
    this.#reprompts = 0;
    if (this.senseOf(words) === "nothing") return this.#askAgain(words);
    this.#misses = 0;
    const pressing = pressingIn(words);
    if (pressing === "asksIfHuman") return this.#say(MANNERS.identity, this.#task.question());
    if (pressing) return this.#say(MANNERS[pressing]);
    const sense = this.#task.senseOf(words);
    const intents = intentsIn(sense === "urgent" ? "" : words, PHRASES);
    if (intents.has("goodbye")) return { sentences: [MANNERS.goodbye], hangUp: true };
    if (intents.has("repeat")) return { sentences: this.#last };
    const aboutItself = [
      ...(intents.has("identity") ? [MANNERS.identity] : []),
      ...(intents.has("abilities") ? [this.#task.abilities] : []),
    ];
    if (sense !== "nothing") {
      const reply = await this.#task.act(words);
      this.#last = reply.sentences;
      return reply;
    }
    if (aboutItself.length > 0) return this.#say(...aboutItself, this.#task.question());
    const astray = astrayIn(words);
    if (!astray || intents.has("wait")) return { sentences: [MANNERS.takeYourTime] };
    const { introduction: wrongNumber } = this.#task;
    const answers = { wantsPerson: MANNERS.nobodyFree, wrongNumber, otherRequest: MANNERS.notItsJob };
    return this.#say(answers[astray], this.#task.question());
  }

  #say(...sentences: string[]): Reply {
    this.#last = sentences;
    return { sentences };
  }

  silence(): Reply {
    if (++this.#reprompts > MAX_REPROMPTS) return GIVE_UP;
    return { sentences: [MANNERS.stillThere, this.#task.question()] };
  }

  #askAgain(words: string): Reply {
    if (++this.#misses > MAX_MISSES) return GIVE_UP;
    const askedAgain = words.trim() === "" ? "no-words" : "not-understood";
    return { sentences: [MANNERS.notCaught, this.#task.question()], askedAgain };
  }
}

const GIVE_UP: Reply = { sentences: [MANNERS.cannotHear, MANNERS.goodbye], hangUp: true };
