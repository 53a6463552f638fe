// Where the agent's prompt omits or contradicts the brief. It changes no requirement.
import { createHash } from "node:crypto";
import { z } from "zod";
import { distinct } from "../../model/collections.ts";
import { quote } from "../../model/wording.ts";
import { eachItem, shaped } from "../asking/answers.ts";
import type { Asker } from "../asking/asker.ts";
import { oneLine, quotedFrom } from "../inputs/brief.ts";
import type { Workbench } from "../workbench.ts";

const AT_ONCE = 6;
const MAX_QUESTIONS = 12;

const RULES = `You compare the prompt of a telephone agent with numbered rules from a business brief. Give one finding for each rule.

rule: its number.
quote: the words of the prompt on the same matter, copied exactly, or "" if there are none.
says: "same" if those words demand what the rule does, "differs" if they demand something else, and "nothing" if there are none.`;

const shape = z.object({ rule: z.number(), quote: z.string(), says: z.enum(["same", "differs", "nothing"]) });

export function digestOf(prompt: string): string {
  return createHash("sha256").update(oneLine(prompt)).digest("hex");
}

export async function comparePrompt(bench: Workbench, prompt: string, asker: Asker): Promise<void> {
  const { draft } = bench;
  const digest = digestOf(prompt);
  if (draft.prompt?.digest !== digest) draft.prompt = { digest, findings: [] };
  const { findings } = draft.prompt;
  const isKnown = (key: string) => findings.some(({ statement }) => statement === key);
  const open = distinct(draft.requirements.flatMap(({ source }) => source?.statement ?? [])).filter(
    (key) => !isKnown(key),
  );
  for (let start = 0; start < open.length; start += AT_ONCE) {
    bench.around.tell(`Comparing the prompt with rule ${start + 1} of ${open.length}`);
    const keys = open.slice(start, start + AT_ONCE);
    await asker.ask({
      rules: RULES,
      shared: { prompt: oneLine(prompt) },
      subject: { rules: keys.map((text, index) => ({ rule: index + 1, text })) },
      answer: z.object({ findings: z.array(shape).max(AT_ONCE) }),
      maxTokens: 700,
      isList: true,
      async take(given) {
        const faults = await eachItem(given, "findings", AT_ONCE, (item) => {
          const answer = shaped(item, shape, { quote: "" });
          if (typeof answer === "string") return answer;
          const statement = keys[answer.rule - 1];
          if (statement === undefined || isKnown(statement)) return undefined;
          const quoted = answer.says === "nothing" ? undefined : quotedFrom(prompt, answer.quote);
          if (answer.says !== "nothing" && !quoted)
            return `The quotation ${quote(answer.quote, 80)} is not in the prompt, or has under three words.`;
          findings.push({ statement, says: answer.says, quote: quoted });
          return undefined;
        });
        const missing = keys.flatMap((key, index) => (isKnown(key) ? [] : `Rule ${index + 1} has no finding.`));
        return missing.length > 0 ? [...faults, ...missing] : [];
      },
    });
    await bench.save();
  }
}

/** The prompt's sentences on what the agent asks, which a caller has to recognise. */
export function questionsIn(prompt: string): string[] {
  const sentences = prompt.split(/(?<=[.?!]["”]?)\s+|\n\s*(?=[\n*#-])/).map(oneLine);
  return sentences.filter((text) => text.length < 200 && /\?|\bask/i.test(text)).slice(0, MAX_QUESTIONS);
}
