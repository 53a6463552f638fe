import { jsonrepair } from "jsonrepair";
import { isJsonObject, type JsonObject } from "../../model/values.ts";

/** Many times the longest answer that is asked for. */
const MAX_CHARS = 30_000;

/**
 * The object in an answer that has prose around it, slips of syntax, or no end. Nothing in it is trusted, so a bold
 * guess does no harm. An answer that was cut ends after its last whole item, since half of one may lack its "not".
 */
export function salvage({
  text,
  cut,
}: {
  text: string;
  cut: boolean;
}): { object: JsonObject; cut: boolean } | undefined {
  const after = text.split("</think>").at(-1) ?? "";
  if (!after.includes("{") || after.length > MAX_CHARS) return undefined;
  const { part, isClosed } = wholePartOf(after.slice(after.indexOf("{")));
  try {
    const object: unknown = JSON.parse(jsonrepair(part));
    // Some servers give no reason for stopping.
    return isJsonObject(object) ? { object, cut: cut || !isClosed } : undefined;
  } catch {
    return undefined;
  }
}

function wholePartOf(text: string): { part: string; isClosed: boolean } {
  let [depth, end] = [0, 1];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/gs)) {
    if (token === "{") depth++;
    else if (token === "}" && --depth <= 1) end = index + 1;
    if (depth === 0) break;
  }
  return { part: text.slice(0, end), isClosed: depth === 0 };
}
