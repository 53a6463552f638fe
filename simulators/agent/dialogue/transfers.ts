import type { Dialogue, Reply } from "./dialogue.ts";
import { MANNERS } from "./manners.ts";
import { pressingIn } from "./situations.ts";
import { intentsIn } from "./words.ts";

/** No name under `.invalid` resolves, so a real phone that follows the transfer rings nobody. */
export const HELP_DESK = "sip:help-desk@agent.invalid";

const PHRASES = {
  person: `person, human, representative, operator, manager, supervisor, advisor, an agent, transfer me, put me through,
    speak to someone, talk to someone, speak to somebody, talk to somebody`,
};

/** Tries to hand the call over, and says whether somebody took it. */
export type Transfer = () => Promise<boolean>;

/** Puts a caller who wants a person through, once. If nobody takes the call, the business deals with the request. */
export function transferring(inner: Dialogue, transfer: Transfer, onceThrough: string[] = []): Dialogue {
  let hasTried = false;
  const wantsPerson = (words: string) => intentsIn(words, PHRASES).size > 0 && !pressingIn(words);
  const withoutTransfer = async (words: string): Promise<Reply> =>
    inner.senseOf(words) === "nothing" ? { sentences: [MANNERS.askMore] } : inner.hear(words);

  async function comeBack(words: string): Promise<Reply> {
    const reply = await withoutTransfer(words);
    return { ...reply, sentences: [MANNERS.notThrough, ...reply.sentences] };
  }
  return {
    greet: () => inner.greet(),
    silence: () => inner.silence(),
    senseOf: (words) => (wantsPerson(words) ? "complete" : inner.senseOf(words)),
    async hear(words) {
      if (!wantsPerson(words)) return inner.hear(words);
      if (hasTried) return comeBack(words);
      hasTried = true;
      const next = async () => ((await transfer()) ? { sentences: onceThrough, hangUp: true } : comeBack(words));
      return { sentences: [MANNERS.puttingThrough], next };
    },
  };
}
