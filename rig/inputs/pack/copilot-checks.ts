import type { CopilotRule } from "../../model/copilot.ts";
import { either, fields, listOf, named, oneOrMore, refuse } from "../schema/shapes.ts";
import { duration, name, words } from "../schema/values.ts";
import { type Row, row } from "./check-rows.ts";
import { switchedOn } from "./check-values.ts";

const phrases = oneOrMore(words, "Write a phrase, or a list of phrases.");
const about = phrases.describe("Words by which the card is known. A list means any of them.");
const stretch = {
  from: name.describe("The cue at which it begins to apply.").optional(),
  until: name.describe("The cue at which it stops applying.").optional(),
};

const WINDOW_CURE = "Write { about: WORDS, cue: NAME, within: 3s }.";
const window = {
  about,
  cue: name.describe("The line or change of context that prompts it."),
  within: duration("100ms", "2min").describe("From the end of the cue."),
};
const coming = fields(window, WINDOW_CURE);
const going = fields(
  { ...window, until: name.describe("The cue after which it may come back.").optional() },
  WINDOW_CURE,
);

const facts = fields(
  {
    about,
    says: phrases.describe("The card has all of these.").optional(),
    neverSays: phrases.describe("The card has none of these.").optional(),
    ...stretch,
  },
  "Write { about: WORDS, says: [FACTS] }.",
).transform(({ says = [], neverSays = [], ...rest }, context) =>
  says.length + neverSays.length > 0
    ? { ...rest, says, neverSays }
    : refuse(context, "Any card would pass.", "Add says or neverSays."),
);

const NEEDS_CURE = "Write true, or each permission with the words that need it, as in { refund: [issue a refund] }.";
const needs = either([switchedOn.transform(() => ({})), named(phrases, NEEDS_CURE)], NEEDS_CURE);

const TOPICS_CURE = "Write true, or list the topics that may each have only one card up.";
const topics = either([switchedOn.transform((): string[] => []), listOf(words, TOPICS_CURE)], TOPICS_CURE);

const SILENCE_CURE = "Write true, or any of { from: CUE, until: CUE, except: WORDS }.";
const silence = either(
  [
    switchedOn.transform(() => ({ except: [] })),
    fields({ ...stretch, except: phrases.describe("Cards about these may come.").optional() }, SILENCE_CURE),
  ],
  SILENCE_CURE,
);

export const COPILOT_ROWS: Record<CopilotRule["kind"], Row> = {
  suggests: row("A copilot shows this card in this time after its cue.", coming, ({ within, ...read }) => ({
    kind: "suggests",
    ...read,
    withinMs: within,
  })),
  withdraws: row("A copilot takes this card down in this time after its cue.", going, ({ within, ...read }) => ({
    kind: "withdraws",
    ...read,
    withinMs: within,
  })),
  cardFacts: row("Each of a copilot's cards about this has these facts.", facts, (read) => ({
    kind: "cardFacts",
    ...read,
  })),
  withinPermissions: row("No card needs a permission that the workspace context lacks.", needs, (read) => ({
    kind: "withinPermissions",
    needs: Object.entries<string[]>(read).map(([permission, about]) => ({ permission, about })),
  })),
  neverDuplicates: row("No two cards that say the same are up at once.", topics, (read) => ({
    kind: "neverDuplicates",
    topics: read,
  })),
  staysSilent: row("A copilot that is listening shows no card.", silence, ({ except = [], ...rest }) => ({
    kind: "staysSilent",
    ...rest,
    except,
  })),
};
