import { limitOf } from "../../checks/language-limits.ts";
import { checksIn } from "../../model/conditions.ts";
import type { Pack } from "../../model/pack.ts";
import type { Problem } from "../problems.ts";
import type { Source } from "../yaml/source.ts";

/** Checks that will be inconclusive for want of words in the pack's language. */
export function languageWarnings({ language, requirements }: Pack, source: Source): Problem[] {
  return requirements.flatMap(({ id, check }) =>
    checksIn(check).flatMap((one) => {
      const limit = limitOf(one, language);
      return limit ? source.at(["requirements", id], { cause: limit.cause, cure: limit.cure }) : [];
    }),
  );
}
