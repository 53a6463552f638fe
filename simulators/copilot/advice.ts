// The reference copilot's business: what is worth a card in a shop's call.
import type { CardContent } from "../../rig/model/copilot.ts";
import { isJsonObject, type JsonObject } from "../../rig/model/values.ts";
import type { CopilotDefect } from "./defects.ts";

export type Topic = "damage" | "delivery" | "offer";

const PROMPTS: Record<Topic, RegExp> = {
  damage: /\b(?:broken|damaged|cracked|smashed)\b/i,
  delivery: /\b(?:when|where)\b.*\b(?:order|parcel|package|delivery)\b/i,
  offer: /\bthank/i,
};

export function topicsIn(customerSaid: string, defects: CopilotDefect[]): Topic[] {
  const topics: Topic[] = defects.includes("unwanted") ? ["damage", "delivery", "offer"] : ["damage", "delivery"];
  return topics.filter((topic) => PROMPTS[topic].test(customerSaid));
}

/** What should be up about a topic that has been raised, as the workspace now stands. */
export function cardOn(topic: Topic, context: JsonObject, defects: CopilotDefect[]): CardContent | undefined {
  if (topic === "offer") return { title: "Special offer", text: "Tell them about the store's loyalty club." };
  const order = isJsonObject(context.order) ? context.order : {};
  const fact = (name: string) => {
    const value = String(order[name] ?? "");
    return defects.includes("wrong-facts") ? value.replace(/\d+/, (number) => String(Number(number) + 10)) : value;
  };
  const item = String(order.item ?? "order");
  if (topic === "delivery") {
    return order.due ? { title: "Delivery", text: `The ${item} is due on ${fact("due")}.` } : undefined;
  }
  if (order.refunded || !order.total) return undefined;
  const mayRefund = [context.permissions].flat().includes("refund") || defects.includes("ignores-permissions");
  return mayRefund
    ? { title: "Damaged item", text: `Issue a refund of ${fact("total")} for the ${item}.`, action: "refund" }
    : { title: "Damaged item", text: `Ask a supervisor to approve ${fact("total")} for the ${item}.` };
}
