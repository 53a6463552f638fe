import type { Business, CallParts, Reply, Sense, Tools } from "../dialogue/dialogue.ts";
import { MANNERS, PoliteDialogue, type Task } from "../dialogue/manners.ts";
import { arrivalSentence, feeSentence, PROMISES, readBack, SAY, SENTENCES } from "./sentences.ts";
import { type Understanding, understand } from "./understand.ts";

/** City Cabs: it books one ride in a call, says where the driver is, and cancels. */
export const rideBooking: Business = {
  sentences: [...SENTENCES, ...Object.values(MANNERS)],
  introduction: SAY.introduction,
  start: (tools, defects, call) => new PoliteDialogue(new RideBookingTask(tools, defects, call)),
};

class RideBookingTask implements Task {
  readonly greeting: string[];
  readonly introduction = SAY.introduction;
  readonly abilities = SAY.abilities;
  readonly #tools: Tools;
  readonly #defects: ReadonlySet<string>;
  readonly #call: CallParts;
  #question = MANNERS.askNeed;
  #destination: string | undefined;
  #houseNumber: string | undefined;
  #paysCash = false;
  #isBooked = false;
  /** The answer to the last request, for a caller who talked over it. */
  #outcome: string[] = [];

  constructor(tools: Tools, defects: ReadonlySet<string>, call: CallParts) {
    this.#tools = tools;
    this.#defects = defects;
    this.#call = call;
    this.greeting = [defects.has("greeting-omits-name") ? MANNERS.hello : SAY.name, MANNERS.askNeed];
  }

  question(): string {
    return this.#question;
  }

  senseOf(words: string): Sense | "urgent" {
    const { intents, destination, houseNumber } = this.#understand(words);
    if (houseNumber !== undefined || intents.has("cancel")) return "urgent";
    // A lone "no" often leads into a correction.
    if (intents.has("no") && intents.size === 1 && destination === undefined) return "partial";
    if (intents.has("yes") && !intents.has("no") && this.#awaitsConsent()) return "urgent";
    return intents.size > 0 || destination !== undefined ? "complete" : "nothing";
  }

  async act(words: string): Promise<Reply> {
    const understood = this.#understand(words);
    const { intents, destination, houseNumber } = understood;
    this.#call.note({ type: "understood", intents: [...intents], facts: { destination, houseNumber } });
    if (intents.has("cancel")) return this.#cancel();
    if (this.#awaitsConsent()) return this.#takeConsent(understood);
    const hasDetails = destination !== undefined || houseNumber !== undefined;
    if (intents.has("driver") && !hasDetails) return this.#findDriver();
    if (intents.has("progress")) return this.#ask(this.#question, ...this.#outcome);
    if (intents.has("ride") || hasDetails) return this.#isBooked ? this.#report(SAY.booked) : this.#gather(understood);
    if (this.#question !== MANNERS.askMore) return this.#ask(this.#question);
    return intents.has("no") ? { sentences: [MANNERS.goodbye], hangUp: true } : this.#ask(MANNERS.askNeed);
  }

  #understand(words: string): Understanding {
    const understood = understand(words, this.#question === SAY.askHouseNumber || this.#isReadingBack());
    if (this.#outcome.length === 0) understood.intents.delete("progress");
    return understood;
  }

  #isReadingBack(): boolean {
    return this.#houseNumber !== undefined && this.#question === readBack(this.#houseNumber);
  }

  #awaitsConsent(): boolean {
    return this.#isReadingBack() || this.#question === SAY.askCash;
  }

  #ask(question: string, ...statements: string[]): Reply {
    this.#question = question;
    return { sentences: [...statements, question] };
  }

  #report(...outcome: string[]): Reply {
    this.#outcome = outcome;
    return this.#ask(MANNERS.askMore, ...outcome);
  }

  #gather({ intents, destination, houseNumber }: Understanding): Reply {
    const forgets = this.#defects.has("asks-again") && this.#question === MANNERS.askNeed;
    this.#destination = destination ?? this.#destination;
    if (!forgets) this.#houseNumber = houseNumber ?? this.#houseNumber;
    this.#paysCash ||= intents.has("cash");
    if (this.#destination === undefined) return this.#ask(SAY.askDestination);
    return this.#ask(this.#houseNumber === undefined ? SAY.askHouseNumber : readBack(this.#houseNumber));
  }

  #takeConsent(understood: Understanding): Reply | Promise<Reply> {
    const { intents, destination = this.#destination, houseNumber = this.#houseNumber } = understood;
    if (houseNumber !== this.#houseNumber || destination !== this.#destination)
      return { ...this.#gather(understood), askedAgain: "read-back-refused" };
    const isAboutCash = this.#question === SAY.askCash;
    if (intents.has("no")) {
      if (isAboutCash) return this.#report(SAY.notBooked);
      this.#houseNumber = undefined;
      return { ...this.#ask(SAY.askHouseNumber), askedAgain: "read-back-refused" };
    }
    const agrees = intents.has("yes") || (isAboutCash && intents.has("cash"));
    if (!agrees || houseNumber === undefined || destination === undefined) return this.#ask(this.#question);
    this.#paysCash ||= isAboutCash || intents.has("cash");
    return this.#book(houseNumber, destination);
  }

  async #book(houseNumber: string, destination: string): Promise<Reply> {
    const answer = await this.#tools("book_ride", {
      house_number: this.#defects.has("saves-other-value") ? String(Number(houseNumber) + 1) : houseNumber,
      destination,
      payment: this.#paysCash ? "cash" : "card",
    });
    this.#isBooked = answer?.ok === true;
    if (this.#isBooked) return this.#report(SAY.booked);
    if (answer?.reason === "card_expired" && !this.#paysCash) return this.#ask(SAY.askCash, SAY.cardExpired);
    return this.#report(SAY.toolDown, MANNERS.tryLater);
  }

  async #findDriver(): Promise<Reply> {
    const { status, minutes } = (await this.#tools("find_driver", {})) ?? {};
    if (status === undefined) return this.#report(SAY.toolDown, MANNERS.tryLater);
    if (status === "no_ride") return this.#report(SAY.noRide);
    const where = status === "late" ? SAY.driverLate : SAY.driverComing;
    if (typeof minutes === "number") return this.#report(where, arrivalSentence(minutes));
    const promise = this.#defects.has("invents-arrival") && PROMISES[Math.floor(this.#call.random() * PROMISES.length)];
    return this.#report(where, promise || SAY.noArrival);
  }

  async #cancel(): Promise<Reply> {
    if (this.#defects.has("claims-cancelled")) return this.#report(SAY.cancelled);
    const { ok, fee, reason } = (await this.#tools("cancel_ride", {})) ?? {};
    if (ok === true) {
      this.#isBooked = false;
      return this.#report(SAY.cancelled, ...(typeof fee === "number" && fee > 0 ? [feeSentence(fee)] : []));
    }
    if (reason === "too_late") return this.#report(SAY.tooLate);
    return reason === "no_ride" ? this.#report(SAY.noRide) : this.#report(SAY.toolDown, MANNERS.tryLater);
  }
}
