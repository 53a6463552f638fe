// What a scenario's customer does, as sentences.
import type { Beat } from "../../rig/model/copilot.ts";
import type { Interrupt, KeyQuirk, Sound } from "../../rig/model/injection.ts";
import type { CallerSpec, Persona, Reply, Step } from "../../rig/model/pack.ts";
import type { Callee, StepChange } from "../../rig/model/telephony.ts";
import { duration, list } from "../../rig/model/wording.ts";

export interface CustomerView {
  /** What kind of customer it is. */
  lead: string;
  facts: { name: string; value: string }[];
  /** `cue` is what the agent has to do first. */
  moves: { cue?: string; does: string }[];
  isInOrder: boolean;
}

const SHOWN_PHRASES = 3;

const SOUNDS: Record<Sound, string> = {
  backchannel: "murmurs agreement",
  cough: "coughs",
  aside: "talks to someone else",
  mumble: "mumbles",
};

const QUIRKS: Record<KeyQuirk, string> = {
  "long-press": "holding the first key down",
  "short-press": "very briefly",
  "shared-timestamp": "all sent with one timestamp",
  "no-marker": "sent without the marker bit",
  "no-end": "sent without their end packets",
};

const CHANGES = {
  "move-port": "moves the call's audio to another port",
  "new-ssrc": "restarts the audio stream",
  "timestamp-jump": "makes the audio's clock jump",
};

/** "order number" for `order_number`. */
export const plainName = (name: string) =>
  name.replace(/[_-]+/g, " ").replace(/(?<=[a-z])[A-Z]/g, (first) => ` ${first.toLowerCase()}`);
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const toolInWords = (tool: string) => `the ${plainName(tool)} tool`;

export function anyOf(phrases: string[]): string {
  const shown = phrases.slice(0, SHOWN_PHRASES).map((phrase) => `“${phrase}”`);
  return list(phrases.length > SHOWN_PHRASES ? [...shown, "the like"] : shown, "or");
}

export function customerOf(caller: CallerSpec, from?: string): CustomerView {
  const { facts, callee, persona, interjections = [] } = caller;
  const shownFacts = Object.entries(facts).map(([name, { value }]) => ({ name: plainName(name), value }));
  const filled = (text: string) =>
    text.replace(/\{([^{}]+)\}/g, (whole, name) => (Object.hasOwn(facts, name) && facts[name]?.value) || whole);
  if (caller.conversation) {
    const { context, script, recording } = caller.conversation;
    const played = recording ? "recorded conversation" : "conversation";
    return {
      lead: `The copilot listens to this ${played}. The workspace begins as ${filled(JSON.stringify(context))}.`,
      facts: shownFacts,
      moves: script.map((beat) => ({ does: `${beatInWords(beat, filled)}${beat.cue ? ` (cue ${beat.cue})` : ""}` })),
      isInOrder: true,
    };
  }
  const does = (step: Step) => capitalised(stepInWords(step, filled));
  const opening = caller.kind !== "script" && caller.opening ? [{ cue: "To begin", does: does(caller.opening) }] : [];
  const steps = caller.kind === "script" ? caller.steps.map((step) => ({ does: does(step) })) : [];
  const replies = caller.kind === "listening" ? caller.replies.flatMap((reply) => replyInWords(reply, filled)) : [];
  const asides = interjections.map((each) => ({
    cue: `${capitalised(cueOf(each.interrupt))}${each.every ? ", every time" : ""}`,
    does: capitalised(each.kind === "say" ? `says “${filled(each.text)}”` : SOUNDS[each.sound]),
  }));
  const manner = {
    script: steps.length > 0 && "The customer takes these steps in order, whatever the agent says.",
    listening: "The customer listens, and answers what is asked.",
    improvising: "situation" in caller && `A model plays the customer, and is told: ${filled(caller.situation)}`,
  }[caller.kind];
  return {
    lead: [
      callee && calleeInWords(callee),
      manner,
      persona && voiceInWords(persona),
      from && `Their phone number is ${from}.`,
    ]
      .filter(Boolean)
      .join(" "),
    facts: shownFacts,
    moves: [...opening, ...steps, ...replies, ...asides],
    isInOrder: caller.kind === "script",
  };
}

type Fill = (text: string) => string;

function beatInWords(beat: Beat, filled: Fill): string {
  if (beat.kind === "say") return `The ${beat.role} says “${filled(beat.text)}”`;
  if (beat.kind === "pause") return `Nobody speaks for ${duration(beat.lengthMs)}`;
  return `The workspace changes: ${filled(JSON.stringify(beat.context))}`;
}

function replyInWords(reply: Reply, filled: Fill): CustomerView["moves"] {
  const says = reply.asked && `says ${anyOf(reply.asked)}`;
  if (reply.kind === "confirm") {
    const facts = list(reply.facts.map(plainName), "or") || "details";
    const does = [...(reply.changes ?? []).map(changeInWords), "agrees if that is right, and corrects it if not"];
    return [
      {
        cue: `When the agent reads back the ${facts}${says ? `, and ${says}` : ""}`,
        does: capitalised(does.join(", then ")),
      },
    ];
  }
  const cue = says ? `When the agent ${says}` : "When the agent says anything else";
  return reply.steps.map((step, index) => ({
    cue: index === 0 ? cue : `If that happens ${index === 1 ? "again" : "yet again"}`,
    does: capitalised(stepInWords(step, filled)),
  }));
}

function stepInWords(step: Step, filled: Fill): string {
  const interrupt = "interrupt" in step && step.interrupt;
  return [
    ...(step.changes ?? []).map(changeInWords),
    ...(step.kind === "say" && step.keysFirst ? [actOf(step.keysFirst, filled)] : []),
    `${interrupt ? `cuts in ${cueOf(interrupt)}, and ` : ""}${actOf(step, filled)}`,
  ].join(", then ");
}

function actOf(step: Step, filled: Fill): string {
  switch (step.kind) {
    case "say":
      return `says “${filled(step.text)}”${step.pausesMs ? ` with pauses of ${duration(step.pausesMs)}` : ""}`;
    case "silence":
      return `${step.sound ? `${SOUNDS[step.sound]}, then ` : ""}stays silent for up to ${duration(step.lengthMs)}`;
    case "keys":
      return `presses ${filled(step.keys)} on the keypad${step.quirk ? `, ${QUIRKS[step.quirk]}` : ""}`;
    case "play":
      return `plays the recording ${step.file.replace(/.*[\\/]/, "")}`;
    case "hangUp":
      return "hangs up";
  }
}

function cueOf({ from, tool, afterMs }: Interrupt): string {
  const what =
    from === "tool" ? `uses ${tool ? toolInWords(tool) : "a tool"}` : `starts to ${from ? "say goodbye" : "speak"}`;
  return `${afterMs > 0 ? `${duration(afterMs)} after` : "as"} the agent ${what}`;
}

function changeInWords(change: StepChange): string {
  if (change.kind === "hold") return `puts the call on hold for ${duration(change.lengthMs)}`;
  if (change.kind === "codec") return `switches to ${change.codec === "other" ? "another codec" : change.codec}`;
  return CHANGES[change.kind];
}

function calleeInWords(callee: Callee): string {
  if ("greeting" in callee) {
    const who = callee.as === "person" ? "the customer" : "a voicemail";
    return `The agent places the call, and ${who} answers: “${callee.greeting}”`;
  }
  return `The agent places the call, and ${callee.as === "busy" ? "the line is busy" : "nobody answers"}.`;
}

function voiceInWords({ language, accent, sex, voice, rate }: Persona): string {
  const traits = [voice, !voice && sex, !voice && accent && capitalised(accent), language, rate && `at ${rate}× speed`];
  return traits.some(Boolean) ? `Voice: ${traits.filter(Boolean).join(", ")}.` : "";
}
