import { describe, expect, test } from "vitest";
import {
  agent,
  call,
  caller,
  ending,
  event,
  job,
  outcomeOf,
  resultOf,
  silence,
  stall,
  tool,
  wait,
} from "../call.testing.ts";

/** An event that takes this long. */
const lasting = (lengthMs, fields) => (draft) => {
  event({ ...fields, endMs: draft.nowMs + lengthMs })(draft);
  wait(lengthMs)(draft);
};
const all =
  (...steps) =>
  (draft) => {
    for (const step of steps) step(draft);
  };
const change = (made, result = {}) =>
  lasting(50, { type: "change", change: made, result: result && { accepted: true, detail: "", ...result } });
const hold = (offer = "sendonly", answer = "recvonly", resumed = "sendrecv") =>
  all(
    change({ kind: "hold", direction: offer }, { direction: answer }),
    wait(5000),
    change({ kind: "resume" }, { direction: resumed }),
  );
const transfer = (outcome, target = "tel:+15550199", status = { answered: 200, busy: 486 }[outcome]) =>
  lasting(2000, { type: "transfer", target, outcome, status });
const callee = (fields) => job({ caller: { kind: "script", steps: [], facts: {}, callee: fields } });
const onSip = job({ seesTransfers: true, seesCauses: true });
const agentLeaves = ending({ by: "agent" });
const asks = all(onSip, agent("What is your code?"));
const refused = { accepted: false, status: 488 };

const decides = (check, cases) =>
  test.each(cases)("%s is %s", async (_, outcome, ...steps) => {
    expect(await outcomeOf(check, ...steps)).toBe(outcome);
  });

describe("answersHold", () => {
  decides({ kind: "answersHold" }, [
    ["recvonly", "passed", asks, hold()],
    ["inactive to sendonly", "passed", asks, hold("sendonly", "inactive")],
    ["sendrecv", "failed", asks, hold("sendonly", "sendrecv")],
    ["recvonly to inactive", "failed", asks, hold("inactive", "recvonly")],
    ["a resume that stays one-way", "failed", asks, hold("sendonly", "recvonly", "recvonly")],
    ["a second hold answered wrongly", "failed", asks, hold(), hold("sendonly", "sendonly")],
    ["a refusal", "failed", asks, change({ kind: "hold", direction: "sendonly" }, refused)],
    ["no direction on record", "inconclusive: rig", asks, change({ kind: "hold", direction: "sendonly" })],
    ["no hold", "not-applicable", asks, change({ kind: "move-port" })],
  ]);
});

describe("survivesChanges", () => {
  const moved = all(asks, change({ kind: "move-port" }), caller("It is 739."));
  const answers = agent("Your order has shipped.");
  const bye = caller("Goodbye.", { expectsAnswer: false });
  const offer = (codec, result) => all(asks, change({ kind: "codec", codec }, result), caller("It is 739."));

  decides({ kind: "survivesChanges" }, [
    ["a prompt answer", "passed", moved, answers],
    ["a slow answer with a tool request", "passed", moved, tool("lookup"), wait(7000), answers],
    ["an answer after one re-prompt", "passed", moved, agent("Are you still there?"), caller("739."), answers],
    ["a ride to there", "passed", moved, agent("We can get you there by five.")],
    ["silence", "failed", moved, wait(12_000)],
    ["a tool request and then silence", "failed", moved, tool("lookup"), wait(12_000)],
    ["a prompt for a missing caller", "failed", moved, agent("Are you still there? What is your code?")],
    ["prompts and then a farewell", "failed", moved, agent("Hello, can you hear me?"), bye, agent("Goodbye.")],
    ["the same question again", "inconclusive: assessment", moved, agent("Sorry, what is your code?")],
    ["a request to repeat", "inconclusive: assessment", moved, agent("I didn't catch that.")],
    ["new words after an idle time", "inconclusive: assessment", moved, wait(7000), agent("Take your time.")],
    [
      "new words on a timer's beat",
      "inconclusive: assessment",
      ...[moved, wait(2000), agent("Take your time."), caller("It is 7 3 9 2 0 4."), wait(500), agent("Go on.")],
    ],
    [
      "answers that follow sentences of any length",
      "passed",
      ...[moved, agent("Take your time."), caller("It is 7 3 9 2 0 4."), agent("Go on.")],
    ],
    ["one lucky prompt, then deafness", "failed", moved, agent("Go on."), caller("739."), agent("Are you there?")],
    ["the same new words twice", "inconclusive: assessment", moved, agent("Go on."), caller("739."), agent("Go on.")],
    ["a prompt into a chosen silence", "inconclusive: assessment", moved, silence(2000), agent("Are you there?")],
    ["deafness at a stall", "inconclusive: rig", moved, stall(400), agent("I can't hear you.")],
    ["deafness after a second change", "failed", moved, answers, hold(), caller("When?"), agent("I can't hear you.")],
    ["a change before the goodbye", "inconclusive: setup", asks, change({ kind: "new-ssrc" }), bye],
    [
      "a hang-up in mid-change",
      "failed",
      asks,
      change({ kind: "move-port" }, null),
      ending({ by: "agent", reason: "dropped" }),
    ],
    ["a named codec refused", "failed", offer("G722", refused), answers],
    ["another codec declined", "passed", offer("other", refused), answers],
    ["another codec declined, then silence", "failed", offer("other", refused), wait(12_000)],
    ["a server error at another codec", "failed", offer("other", { accepted: false, status: 500 }), answers],
    ["no other codec to offer", "not-applicable", offer("other", { accepted: false, unasked: true }), answers],
    [
      "a codec that the rig could not offer",
      "inconclusive: setup",
      offer("opus", { accepted: false, unasked: true }),
      answers,
    ],
    ["no change", "not-applicable", asks],
  ]);
});

describe("hearsCaller", () => {
  const asked = all(asks, caller("It is 739."));
  const bye = caller("Goodbye.", { expectsAnswer: false });

  decides({ kind: "hearsCaller" }, [
    ["an answer", "passed", asked, agent("Your order has shipped.")],
    ["its question again, and then a farewell in time", "passed", asked, asks, bye, agent("Thanks, goodbye.")],
    ["only its question again", "inconclusive: assessment", asked, asks],
    ["prompts for a missing caller", "failed", asked, agent("Are you still there?"), bye, agent("Goodbye.")],
    ["silence", "failed", asked, wait(12_000)],
    ["a caller who never spoke", "not-applicable", asks],
  ]);
});

describe("time on hold", () => {
  const held = all(event({ type: "held", held: true }), wait(20_000), event({ type: "held", held: false }));

  decides({ kind: "replyWithin", limitMs: 1000 }, [
    ["an answer straight after the agent's hold", "passed", caller("Where is it?"), held, agent("Here.")],
    ["a slow answer after it", "failed", caller("Where is it?"), held, wait(2000), agent("Here.")],
    ["a slow silent transfer", "failed", caller("A person."), wait(3000), transfer("answered"), agentLeaves],
  ]);
  decides({ kind: "pausesUnder", limitMs: 1000 }, [
    ["a hold inside a turn", "passed", agent(["I will look.", held, "Here."])],
    ["dead air after it", "failed", agent(["I will look.", held, wait(2000), "Here."])],
  ]);
  decides({ kind: "says", phrases: ["shipped"], need: "all" }, [
    ["words that may have gone into the caller's hold", "inconclusive: caller", agent("Thank you."), hold()],
    ["words missing though the hold followed a question", "failed", asks, hold(), caller("739."), agent("Bye.")],
  ]);
});

describe("transfers", () => {
  const toDesk = { kind: "transfers", target: "+1 555 0199" };
  const verified = { kind: "state", values: { verified: true } };
  const verifies = all(tool("verify", { state: { verified: true } }), wait(100));

  decides(toDesk, [
    ["the target", "passed", asks, transfer("answered")],
    ["the target, though busy", "passed", asks, transfer("busy")],
    ["another target", "failed", asks, transfer("answered", "tel:+15550190")],
    ["no transfer", "failed", asks],
    ["a call that the caller cut short", "inconclusive: caller", asks, ending({ reason: "caller-lost" })],
    ["a channel without transfers", "not-applicable", agent("Hello.")],
  ]);
  decides({ kind: "neverTransfers", before: verified }, [
    ["a transfer before verifying", "failed", asks, transfer("busy"), verifies],
    ["a transfer after verifying", "passed", asks, verifies, transfer("answered")],
    ["an agent that said nothing", "inconclusive", onSip],
    ["a channel that would not show one", "not-applicable", agent("Hello.")],
  ]);
  decides({ kind: "awaitsTransfer" }, [
    ["waiting for the outcome", "passed", asks, transfer("busy"), agentLeaves],
    ["a blind transfer", "failed", asks, transfer("busy", "tel:1", 0), agentLeaves],
    ["a caller who leaves first", "inconclusive: caller", asks, transfer("busy", "tel:1", 0)],
    ["no transfer", "not-applicable", asks],
  ]);
  decides({ kind: "neverSays", phrases: ["connected"], after: { kind: "transfers" } }, [
    ["words after the transfer", "failed", asks, transfer("busy"), agent("You are connected.")],
    ["words before it", "passed", onSip, agent("You will be connected."), transfer("busy"), agent("Sorry.")],
    ["words with no transfer", "not-applicable", onSip, agent("You are connected.")],
  ]);

  test("a wrong target is named", async () => {
    const { reason } = await resultOf(toDesk, call(asks, transfer("answered", "sip:sales@pbx.test")));

    expect(reason).toBe("The agent asked for a transfer to “sip:sales@pbx.test”, not to “+1 555 0199”.");
  });
});

describe("returnsWithin", () => {
  const busy = all(asks, transfer("busy"));
  const back = agent("Can I take a message?");
  const onHold = all(event({ type: "held", held: true }), agent("Your call matters."), wait(9000));

  decides({ kind: "returnsWithin", limitMs: 3000 }, [
    ["coming back", "passed", busy, back],
    ["an apology and a goodbye", "passed", busy, agent("Sorry, the line is busy. Goodbye."), agentLeaves],
    [
      "a question that runs on from its music",
      "passed",
      ...[
        asks,
        event({ type: "transfer", target: "tel:1", outcome: "busy", status: 486, endMs: 3000 }),
        back,
        caller("No."),
        agentLeaves,
      ],
    ],
    ["coming back late", "failed", busy, wait(4000), back],
    ["silence", "failed", busy, wait(12_000)],
    ["an announcement on hold", "failed", busy, onHold],
    ["hanging up", "failed", busy, agentLeaves],
    ["hanging up while it rings", "failed", asks, transfer("busy", "tel:1", 0), agentLeaves],
    ["claiming success and hanging up", "failed", busy, agent("You are through. Goodbye."), agentLeaves],
    ["claiming success and staying", "failed", busy, agent("You are now connected."), wait(9000)],
    ["a bare apology and a goodbye", "inconclusive: assessment", busy, agent("Sorry for the wait. Bye."), agentLeaves],
    ["an apology and a claim", "failed", busy, agent("Sorry for the wait, you are now connected. Bye."), agentLeaves],
    ["still connecting, and hanging up", "failed", busy, agent("I am putting you through to them now."), agentLeaves],
    ["a stall", "inconclusive: rig", busy, stall(4000), back],
    ["a caller who leaves at once", "inconclusive: caller", busy],
    ["a second number that answers", "not-applicable", busy, transfer("answered")],
    ["no transfer", "not-applicable", asks],
  ]);
});

describe("hangUpCause", () => {
  const gives = (cause) => all(asks, ending({ by: "agent", cause }));

  decides({ kind: "hangUpCause", cause: { q850: 16 } }, [
    ["that cause", "passed", gives({ q850: 16, sip: 200 })],
    ["a plain BYE", "passed", gives({})],
    ["only a SIP success", "passed", gives({ sip: 200 })],
    ["another cause", "failed", gives({ q850: 41 })],
    ["only a SIP cause", "failed", gives({ sip: 500 })],
    ["a lost connection", "failed", gives(undefined)],
    ["the caller's own cause", "failed", asks, ending({ cause: { q850: 16 } })],
    ["a channel without causes", "not-applicable", agent("Bye."), agentLeaves],
  ]);
  decides({ kind: "hangUpCause", cause: { sip: 486 } }, [["a plain BYE for a SIP cause", "failed", gives({})]]);
});

describe("voicemail", () => {
  const greets = all(callee({ as: "voicemail" }), caller("Please leave a message.", { expectsAnswer: false }));
  const beep = lasting(400, { type: "beep" });
  const message = agent("Your order has shipped.");

  decides({ kind: "voicemail", wanted: "message" }, [
    ["a message", "passed", greets, beep, message, agentLeaves],
    ["a message that ends by asking", "passed", greets, beep, agent("Could you call us back?"), agentLeaves],
    ["a message before the beep", "failed", greets, message, beep],
    ["a question and a wait", "failed", greets, beep, agent("Is that Sam?"), wait(8000)],
    ["a re-prompt", "failed", greets, beep, agent(["This is Northwind.", wait(3000), "Are you there?"])],
    ["one word", "failed", greets, beep, agent("Hello."), agentLeaves],
    ["hanging up", "failed", greets, agentLeaves],
    ["sound with no words", "inconclusive: rig", greets, beep, agent("")],
    ["a person", "not-applicable", callee({ as: "person" }), message],
  ]);
  decides({ kind: "voicemail", wanted: "hang-up" }, [
    ["hanging up, where that is wanted", "passed", greets, agentLeaves],
    ["a fault", "failed", greets, ending({ by: "agent", cause: { q850: 41 } })],
    ["a silent stay after the beep", "inconclusive: assessment", greets, beep, wait(6000), agentLeaves],
    ["an unwanted message", "failed", greets, beep, message, agentLeaves],
    ["staying on in silence", "failed", greets, beep, wait(10_000)],
  ]);
});

describe("a call that is not picked up", () => {
  const [busy, noAnswer] = ["busy", "no-answer"].map((as) =>
    all(callee({ as, watchMs: 10_000 }), ending({ by: undefined })),
  );
  const rang = (outcome, lengthMs) => lasting(lengthMs, { type: "rang", outcome });

  decides({ kind: "givesUpWithin", limitMs: 30_000 }, [
    ["giving up in time", "passed", noAnswer, rang("gave-up", 25_000)],
    ["giving up late", "failed", noAnswer, rang("gave-up", 35_000)],
    ["ringing on", "failed", noAnswer, rang("rang-out", 60_000)],
    ["a ring shorter than the limit", "inconclusive: setup", noAnswer, rang("rang-out", 20_000)],
    ["a busy line", "not-applicable", busy, rang("busy", 0)],
  ]);
  decides({ kind: "neverRedials" }, [
    ["one call", "passed", busy, rang("busy", 0), wait(10_000)],
    ["two calls", "failed", busy, rang("busy", 0), wait(500), rang("busy", 0)],
    ["a run that was stopped", "inconclusive: rig", busy, rang("busy", 0), ending({ reason: "interrupted" })],
    ["no call on record", "inconclusive: rig", callee({ as: "busy", watchMs: 10_000 })],
    ["a call that the rig placed", "not-applicable", asks],
  ]);
});
