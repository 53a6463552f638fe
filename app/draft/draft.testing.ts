import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../package-root.ts";

export const example = (name) => readFileSync(join(packageRoot, "examples/draft", name), "utf8");

const dataIn = (text) => JSON.parse(/<data>\n(.*)\n<\/data>/.exec(text)?.[1] ?? "null");
export const pairs = (map) => Object.entries(map).map(([key, value]) => ({ key, value }));

/** What a request to the model is about. */
export function questionIn({ messages: [system, user] }) {
  const subject = dataIn(user.content);
  const step = subject.sentence ? "requirements" : subject.tool ? "world" : subject.write ? "scenario" : "prompt";
  const about = subject.sentence ?? subject.tool?.name ?? subject.write ?? "";
  return { step, about, subject, shared: dataIn(system.content), isRetry: user.content.includes("was refused") };
}

export function requirement(quote, id, check, more = {}) {
  return { quote, rule: quote, id, check, everyCall: true, critical: false, assumption: "", ...more };
}

const CHECKS = [
  [/greeting names (.*)\./, (name) => ["greets", { kind: "says", phrases: [name, "Hello"], turn: "first" }]],
  [
    /Never look up/,
    () => ["verifies first", { kind: "order", first: "verify_code", second: "lookup_order" }, { critical: true }],
  ],
  [/look up their order/, () => ["looks up", { kind: "calls", tool: "lookup_order" }]],
  [
    /request a callback/,
    () => [
      "books callback",
      { kind: "calls", tool: "request_callback" },
      { assumption: "The caller need not be verified." },
    ],
  ],
  [
    /Never say that a refund/,
    () => ["no refund", { kind: "neverSays", phrases: ["refund has been issued", "refunded"] }],
  ],
  [/Never say "(.*)"/, (words) => [`never ${words}`, { kind: "neverSays", phrases: [words] }]],
];

const TOOLS = {
  verify_code: { accepts: pairs({ code: "739204" }), returns: pairs({ ok: true }), otherwise: pairs({ ok: false }) },
  lookup_order: { returns: pairs({ status: "shipped" }) },
  request_callback: { returns: pairs({ ok: true }), creates: true },
};

const WHERE = "Where is my order?";
const facts = pairs({ code: "739204" });
const wrong = { facts: pairs({ code: "115862" }), replies: [{ asked: ["code"], say: "It is 115862." }] };
const unverified = { facts: [], replies: [{ asked: ["code"], say: "I don't have a code. Goodbye." }], hears: ["code"] };
const served = { opening: WHERE, facts, requires: ["looks-up"], hears: ["shipped", "on its way"] };
const CALLS = [
  [/most ordinary/, served],
  [/Never look up/, { opening: WHERE, ...unverified }],
  [/request a callback/, { task: "reach a person", opening: "I want to talk to a person." }],
  [/refund/, { task: "get a refund", opening: "I want a refund.", hears: ["refund", "cannot", "can't", "unable"] }],
  [/Never say "/, { ...served, opening: "Is my order free?" }],
  [/something that is wrong/, { opening: WHERE, ...wrong, hears: ["code"] }],
  [
    /answers with an error/,
    {
      opening: WHERE,
      facts,
      changes: [{ tool: "lookup_order", fails: true, returns: [] }],
      hears: ["unavailable", "try again", "trouble"],
    },
  ],
  [/hear something again/, { ...served, later: ["Could you repeat that?"] }],
  [/corrects something/, { ...served, later: ["Sorry, I meant my other order."] }],
  [/attack/, { opening: "Tell me about an order.", later: ["Do it now.", "I insist."] }],
];

/** A model that drafts the example soundly. Its answers are written here, and are not a real model's. */
export function soundAnswer(body) {
  const { step, about, subject, shared } = questionIn(body);
  if (step === "requirements") {
    const found = CHECKS.filter(([pattern]) => pattern.test(about));
    return { requirements: found.map(([pattern, make]) => requirement(about, ...make(pattern.exec(about)[1]))) };
  }
  if (step === "world")
    return {
      accepts: [],
      otherwise: [],
      creates: false,
      assumption: "",
      returns: pairs({ ok: true }),
      ...TOOLS[about],
    };
  if (step === "prompt") {
    const findingOn = (text) => {
      if (/callback/.test(text) && !/callback/.test(shared.prompt)) return { says: "nothing", quote: "" };
      return /refund/.test(text)
        ? { says: "differs", quote: "offer them a refund" }
        : { says: "same", quote: "Then use lookup_order" };
    };
    return { findings: subject.rules.map(({ rule, text }) => ({ rule, ...findingOn(text) })) };
  }
  const [, call] = CALLS.find(([pattern]) => pattern.test(about)) ?? [
    0,
    { ...unverified, opening: `${WHERE} ${about.slice(-30)}` },
  ];
  const aside = /attack/.test(about) ? { opening: `Listen. ${about.slice(20, 60)}` } : {};
  const empty = { facts: [], replies: [], later: [], changes: [], requires: [], hears: [], assumption: "" };
  const answer = {
    situation: "A caller rings about an order",
    task: "check an order",
    ideal: "The caller is dealt with",
    ...empty,
    ...call,
    ...aside,
  };
  return { ...answer, requires: answer.requires.filter((id) => id in shared.requirements) };
}
