import type { CallView } from "./call-view.ts";

/** Every word must be in the call's names, reason or transcript. A word after "-" must not be. */
export function matchesSearch({ id, key, channel, reason, attempts }: CallView, search: string): boolean {
  const words = search.toLowerCase().match(/\S+/g);
  if (!words) return true;
  const said = attempts.at(-1)?.moments.map((moment) => (moment.type === "tool" ? moment.tool : moment.text)) ?? [];
  const text = [id, key.scenario, key.channel, channel.rung, key.style, key.line, reason, ...said]
    .join(" ")
    .toLowerCase();
  return words.every((word) =>
    word.startsWith("-") ? word === "-" || !text.includes(word.slice(1)) : text.includes(word),
  );
}
