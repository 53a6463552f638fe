import type { Line } from "../../rig/model/imported.ts";

export const SPEAKER_WORDS: Record<Line["speaker"], string[]> = {
  caller: ["caller", "customer", "user", "client", "human"],
  agent: ["agent", "assistant", "bot", "ai"],
};

export function speakerNamed(word: string): Line["speaker"] | undefined {
  const plain = word.normalize("NFKC").toLowerCase().replace(/[.:]$/, "");
  return (["caller", "agent"] as const).find((side) => SPEAKER_WORDS[side].includes(plain));
}
