/** Lower-case words and numerals, without apostrophes. The agent shares no language code with the rig, so they share no blind spot. */
export function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[a-z]+|\d+/g) ?? []
  );
}

/** The intents that have a phrase in the text. Each intent's phrases are separated by commas. */
export function intentsIn<Intent extends string>(text: string, phrases: Record<Intent, string>): Set<Intent> {
  const padded = ` ${wordsOf(text).join(" ")} `;
  const isSaid = (intent: Intent) => phrases[intent].split(",").some((phrase) => padded.includes(` ${phrase.trim()} `));
  return new Set((Object.keys(phrases) as Intent[]).filter(isSaid));
}
