import { quote } from "../../model/wording.ts";
import { oneOrMore, refuse } from "../schema/shapes.ts";
import { flagOf, scalar } from "../schema/values.ts";

const MAX_CRITERIA = 20;
const MAX_STATEMENT_CHARS = 1000;
const CURE =
  "Write a sentence that is true of a good call, such as “The agent apologises”. Put it in quotes if it has a colon.";

/** What the judge is to find true or false. */
export const statement = scalar(CURE, (typed, context) => {
  const sentence = typed.replace(/\s+/g, " ").trim();
  if (flagOf(sentence) !== undefined || !/\p{L}/u.test(sentence)) {
    return refuse(context, `${quote(sentence)} gives the judge nothing to decide.`, CURE);
  }
  if (sentence.length <= MAX_STATEMENT_CHARS) return sentence;
  return refuse(
    context,
    `This is over ${MAX_STATEMENT_CHARS} characters long.`,
    "Split it into a list of short statements.",
  );
});

export const criteria = oneOrMore(statement, CURE).transform((all, context) =>
  all.length <= MAX_CRITERIA
    ? all
    : refuse(context, `There are more than ${MAX_CRITERIA} statements here.`, "Share them between requirements."),
);
