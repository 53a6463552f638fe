// What the routes of the JSON API have in common. The desk imports only types from this folder.
import { z } from "zod";

const MAX_PAGE = 500;

export const problemSchema = z
  .object({ message: z.string().describe("The cause."), hint: z.string().optional().describe("The cure.") })
  .meta({ id: "Problem" });
export type ApiProblem = z.output<typeof problemSchema>;

export const pagingSchema = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(50),
  offset: z.coerce.number().int().min(0).max(Number.MAX_SAFE_INTEGER).default(0),
});

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), total: z.number().describe("How many there are on all pages.") });
}

/** A view model, which the document leaves open so that scripts do not come to rely on it. */
export function viewOf<View>() {
  return z.custom<View>().meta({ type: "object", description: "What the desk draws. It may change in any release." });
}
