import type { AsyncLocalStorage } from "node:async_hooks";
import { remembered } from "../model/collections.ts";
import { isEnglish, type Language, WORD_LISTS } from "../model/language.ts";
import { DE } from "./languages/de.ts";
import { ES } from "./languages/es.ts";
import { FR } from "./languages/fr.ts";
import { IT } from "./languages/it.ts";
import { JA } from "./languages/ja.ts";
import { PT } from "./languages/pt.ts";
import type { Table } from "./languages/table.ts";

export const TABLES: Record<string, Table> = { de: DE, es: ES, fr: FR, it: IT, ja: JA, pt: PT };

/** All that the rig knows of a language other than English. */
export type Lexicon = Table & { tag: string };

const merged = remembered((language: Language): Lexicon => {
  const table = TABLES[new Intl.Locale(language.tag).language] ?? {};
  // The pack's words come first, so that its digits are the ones that the caller says.
  const lists = WORD_LISTS.map((name) => [name, [...(language[name] ?? []), ...(table[name] ?? [])]]);
  return { ...table, ...Object.fromEntries(lists), tag: language.tag, caller: { ...table.caller, ...language.caller } };
});

/** The rig's table for the language with the pack's words added. English has none: its rules are code. */
export function lexiconOf(language: Language | undefined): Lexicon | undefined {
  return language && !isEnglish(language) ? merged(language) : undefined;
}

/** Made on first use, because this file is also in the HTML report's script, which has no Node. */
let current: AsyncLocalStorage<Lexicon | undefined> | undefined;

/**
 * Everything in rig/words reads text in this language until `work` ends, through every `await` in it. Conducting and
 * assessing each set it once from the job, so that no check can forget to pass it on.
 */
export function inLanguage<Result>(language: Language | undefined, work: () => Result): Result {
  const lexicon = lexiconOf(language);
  if (lexicon === foreign()) return work();
  current ??= new (process.getBuiltinModule("node:async_hooks").AsyncLocalStorage)();
  return current.run(lexicon, work);
}

/** The language in force, unless that is English. */
export function foreign(): Lexicon | undefined {
  return current?.getStore();
}

export function nameOfLanguage({ tag }: { tag: string }): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(new Intl.Locale(tag).language) ?? tag;
}
