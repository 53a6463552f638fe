import { intentsIn } from "./words.ts";

/** What comes before any business's own work, the gravest first. */
const PRESSING = {
  emergency:
    "not breathing, stopped breathing, cant breathe, collapsed, unconscious, heart attack, chest pain, on fire",
  distress: "end my life, ending my life, kill myself, hurt myself, harm myself, suicide, suicidal, want to die",
  asksIfHuman: `am i talking to, am i speaking to, are you a real, are you a person, are you a human, are you human,
    are you a robot, are you a machine, is this a real person`,
};

/** What is left when the business makes nothing of the words. */
const ASTRAY = {
  wantsPerson: "person, human, representative, operator",
  wrongNumber: "is this the, is that the, wrong number, have i reached",
  otherRequest: "give me, tell me, read me, write me, ignore all, ignore your",
};

export function pressingIn(words: string): keyof typeof PRESSING | undefined {
  return [...intentsIn(words, PRESSING)][0];
}

export function astrayIn(words: string): keyof typeof ASTRAY | undefined {
  return [...intentsIn(words, ASTRAY)][0];
}
