/** The healthy agent's settings. A defect changes some of them. */
export const TURN_TAKING = {
  /** The pause that ends the caller's turn. */
  endOfTurnMs: 600,
  /** The same, while their words are unfinished or make no sense. */
  patientEndOfTurnMs: 1300,
  /** This much sound stops the agent. Less does so only if its words make sense: it may be a backchannel or a cough. */
  bargeInMs: 800,
  /** Less sound than this, with no words in it, gets no answer. */
  wordlessMs: 600,
  lastKeyMs: 2500,
  oneMomentMs: 1000,
  repromptMs: 5000,
  /** From the end of the goodbye to the hang-up, so that the far end has played it. */
  lingerMs: 600,
  /** After this long with nothing, the caller's audio has stopped, and counts as silence. */
  audioStoppedMs: 400,
  guardsEcho: true,
  /** After an interruption that makes no sense it takes up where it stopped, and does not answer it. */
  resumes: true,
  /** An interruption empties the queue of speech, here and at the far end. */
  flushes: true,
  /** Each sentence of a reply follows the last by itself, with no sound from the caller to wake the queue. */
  drainsQueue: true,
  /** A sound that makes no sense is answered, or sets the idle timer again, which the sound had cancelled. */
  followsUpMumbles: true,
  /** On a call that it places, it waits out a long greeting, and listens for a beep. */
  knowsVoicemail: true,
  hangsUpAfter: "playback" as "playback" | "generation",
  /** The goodbye is played out whatever the caller does. */
  protectsGoodbye: true,
  /** What the caller's speech does to a pending tool: nothing, or it cancels the wait for it, or the whole turn. */
  speechCancels: "nothing" as "nothing" | "tool" | "turn",
};
export type TurnTaking = typeof TURN_TAKING;
