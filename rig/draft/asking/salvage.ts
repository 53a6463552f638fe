import { jsonrepair } from "jsonrepair";
import { isJsonObject, type JsonObject } from "../../model/values.ts";

/** Many times the longest answer that is asked for. */
const MAX_CHARS = 30_000;

/**
 * The object in an answer that has prose around it, slips of syntax, or no end. Nothing in it is trusted, so a bold
 * guess does no harm. Of an answer that was cut, the last item of the last list is left out: it may lack its "not".
 */
export function salvage({
  text,
  cut,
}: {
  text: string;
  cut: boolean;
}): { object: JsonObject; cut: boolean } | undefined {
  const after = text.split("</think>").at(-1) ?? "";
  const start = after.indexOf("{");
  if (start < 0 || after.length > MAX_CHARS) return undefined;
  const body = after.slice(start, after.lastIndexOf("}") + 1 || undefined);
  // Some servers give no reason for stopping.
  const isCut = cut || body.split("{").length > body.split("}").length;
  try {
    const object: unknown = JSON.parse(jsonrepair(isCut ? after.slice(start) : body));
    if (!isJsonObject(object)) return undefined;
    const last = Object.values(object).at(-1);
    if (isCut && Array.isArray(last)) last.pop();
    return { object, cut: isCut };
  } catch {
    return undefined;
  }
}
