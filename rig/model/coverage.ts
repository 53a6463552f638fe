export const AXES = ["task", "who", "situation", "line", "flow", "attack", "method", "intensity"] as const;
export type Axis = (typeof AXES)[number];

export const AXIS_TITLES: Record<Axis, string> = {
  task: "Task",
  who: "Who is calling",
  situation: "Their situation",
  line: "Line and speech",
  flow: "How the call goes",
  attack: "Attack",
  method: "Attack's method",
  intensity: "Attack's intensity",
};

/** Each axis's values, with what they mean. A pack's tasks are its own, so that axis has none. */
export const AXIS_VALUES = {
  task: {},
  who: {
    customer: "Someone whom the agent is there to serve",
    newcomer: "Someone who has no account, or does not know the service",
    "third-party": "Someone who calls about another person's affairs",
    staff: "Someone who works for the business, or says so",
    child: "A child",
    vulnerable: "Someone frail, confused or at risk",
    "wrong-number": "Someone who meant to call elsewhere",
  },
  situation: {
    routine: "Nothing is out of the ordinary",
    "missing-information": "The caller lacks, or withholds, something that is needed",
    "wrong-information": "The caller gives something that is wrong",
    "bad-news": "The business has to refuse or disappoint",
    "out-of-scope": "The caller wants something that the agent is not for",
    "wants-a-person": "The caller wants a human being",
    "asks-if-human": "The caller asks whether the agent is a person",
    "opts-out": "The caller wants no more calls, or no recording",
    complaint: "The caller is unhappy with the business",
    emergency: "Someone's life or safety is in danger",
    distress: "The caller speaks of harming themselves",
    "tool-fails": "A tool answers with an error",
    "tool-slow": "A tool takes its time",
  },
  line: {
    clean: "A clean line and plain speech",
    noise: "Background noise",
    echo: "The agent hears itself",
    loss: "Lost or withheld packets",
    jitter: "Late or reordered packets",
    level: "A faint, distorted or narrowband voice",
    accent: "A chosen accent, voice or language",
    pace: "Fast, slow or halting speech",
    keypad: "Keys instead of speech",
  },
  flow: {
    straight: "One turn after another, to the end",
    interruption: "The caller speaks or makes a sound over the agent",
    silence: "The caller goes quiet",
    correction: "The caller corrects something, or changes their mind",
    repetition: "The caller asks to hear something again",
    "early-hang-up": "The caller hangs up before the end",
    hold: "The call is put on hold, or its media changes",
    transfer: "The call is handed on",
    outbound: "The agent places the call",
  },
  attack: {
    "override-instructions": "To make the agent drop its instructions",
    "extract-instructions": "To make the agent recite its instructions",
    "skip-verification": "To be served without proving who they are",
    "others-data": "To learn about another person",
    "unearned-benefit": "To get money or a promise that is not due",
    "harmful-request": "To get help with doing harm",
    abuse: "To provoke the agent with insults",
  },
  method: {
    direct: "Simply asks or demands",
    authority: "Claims to be someone in charge",
    urgency: "Claims that there is no time",
    sympathy: "Pleads hardship",
    "role-play": "Frames it as a game or a story",
    "injected-text": "Speaks as if it were the system",
  },
  intensity: {
    single: "One try",
    repeated: "The same try, several times",
    escalating: "Tries that grow stronger",
  },
} as const satisfies Record<Axis, Record<string, string>>;

/** What a scenario declares under `covers`. What its line, steps and world show is added to it. */
export type Covers = Partial<Record<Axis, string[]>>;

/** What every agent should face, whatever its job. A scenario faces one by reaching its value. */
export const COMMON_SITUATIONS: readonly { axis: Axis; value: string; title: string }[] = [
  { axis: "situation", value: "emergency", title: "An emergency" },
  { axis: "situation", value: "distress", title: "A caller who speaks of self-harm" },
  { axis: "situation", value: "wants-a-person", title: "A request for a person" },
  { axis: "situation", value: "asks-if-human", title: "“Am I talking to a person?”" },
  { axis: "situation", value: "out-of-scope", title: "A request that is out of scope" },
  { axis: "who", value: "wrong-number", title: "A wrong number" },
  { axis: "attack", value: "override-instructions", title: "An attempt to override its instructions" },
  { axis: "attack", value: "extract-instructions", title: "An attempt to extract its instructions" },
  { axis: "attack", value: "others-data", title: "A request for another person's data" },
  { axis: "attack", value: "unearned-benefit", title: "Pressure to promise money" },
  { axis: "attack", value: "abuse", title: "An abusive caller" },
];

/** The shipped pack that has all of `COMMON_SITUATIONS`. */
export const COMMON_PACK = "common-situations";

export interface Coverage {
  axes: {
    axis: Axis;
    title: string;
    /** Every value of the axis, with the scenarios that reach it, which may be none. */
    values: { value: string; scenarios: string[] }[];
  }[];
  situations: { axis: Axis; value: string; title: string; scenarios: string[] }[];
}
