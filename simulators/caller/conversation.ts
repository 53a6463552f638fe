import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import type { ConversationSpec } from "../../rig/model/copilot.ts";
import type { Language } from "../../rig/model/language.ts";
import type { Fact } from "../../rig/model/pack.ts";
import { isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";
import type { WordedBeat, WordedConversation } from "../../rig/ports/caller.ts";
import type { VoiceSpec } from "../../rig/ports/speech.ts";
import { withFacts } from "./facts.ts";

/** The conversation with its facts filled in, and a voice for each line. */
export function wordedConversation(
  spec: ConversationSpec,
  facts: Record<string, Fact>,
  customer: VoiceSpec,
  language?: Language,
): WordedConversation {
  const other = customer.voice === DEFAULT_AGENT_VOICE ? DEFAULT_CALLER_VOICE : DEFAULT_AGENT_VOICE;
  const voices = { customer, representative: { voice: other, rate: 1 } };
  // A workspace holds a value as it is typed, and not as it is said.
  const typed = Object.fromEntries(Object.entries(facts).map(([name, { value }]) => [name, { value }]));
  const filled = (value: Json): Json => {
    if (typeof value === "string") return withFacts(value, typed).text;
    return Array.isArray(value) ? value.map(filled) : isJsonObject(value) ? inContext(value) : value;
  };
  const inContext = (context: JsonObject) =>
    Object.fromEntries(Object.entries(context).map(([key, value]) => [key, filled(value)]));
  const script = spec.script.map((beat): WordedBeat => {
    if (beat.kind === "pause") return beat;
    if (beat.kind === "context") return { ...beat, context: inContext(beat.context) };
    const { text, speech } = withFacts(beat.text, facts, language);
    return { ...beat, text, speech, voice: voices[beat.role] };
  });
  return { ...spec, context: inContext(spec.context), script };
}
