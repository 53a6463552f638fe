import { createHash } from "node:crypto";
import type { Recogniser } from "../ports/speech.ts";

const MAX_REMEMBERED = 5000;

/** Hears the very same audio only once. A call is heard live and again from its record, with the same cuts. */
export function remembering(recogniser: Recogniser): Recogniser {
  const heard = new Map<string, Promise<string>>();
  return {
    name: recogniser.name,
    recognise(clip, priority) {
      const key = `${clip.sampleRate}:${createHash("sha1").update(clip.samples).digest("base64")}`;
      const known = heard.get(key);
      if (known) return known;
      const words = recogniser.recognise(clip, priority);
      words.catch(() => heard.delete(key));
      heard.set(key, words);
      if (heard.size > MAX_REMEMBERED) heard.delete(heard.keys().next().value ?? key);
      return words;
    },
  };
}
