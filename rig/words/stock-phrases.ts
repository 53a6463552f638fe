import type { Language, StockPhrase } from "../model/language.ts";
import { lexiconOf } from "./language.ts";

/** What the rig has the caller say when the pack and the agent file give it no words. */
const ENGLISH: [RegExp, StockPhrase][] = [
  [/^Hello\??$/, "hello"],
  [/^Hello\? Are you still there\?$/, "stillThere"],
  [/^Sorry, could you say that again\?$/, "pardon"],
  [/^Yes, that's right\.$/, "yes"],
  [/^No, it's (\{[\w-]+\})\.$/, "correction"],
  [/^Put it on the table, please\.$|^Hang on, dear, I'm on the phone\.$/, "aside"],
  [/^Hello, nobody can take your call right now\. Please leave a message after the tone\.$/, "voicemail"],
];

/** One of the caller's stock phrases in the call's language. Any other text stays as it is. */
export function translated(text: string, language: Language | undefined): string {
  const phrases = lexiconOf(language)?.caller;
  const [pattern, name] = (phrases && ENGLISH.find(([english]) => english.test(text))) || [];
  const own = name && phrases?.[name];
  return own ? own.replace("{fact}", pattern?.exec(text)?.[1] ?? "") : text;
}
