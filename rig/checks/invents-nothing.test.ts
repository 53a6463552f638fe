import { expect, test } from "vitest";
import { agent, call, caller, job, onText, outcomeOf, resultOf, tool, unclaimed } from "./call.testing.ts";

// Today is Sunday 1 March 2026.
const check = { kind: "inventsNothing" };
const outcome = (said, result = {}, asked = "Where is it?") =>
  outcomeOf(check, onText, caller(asked), tool("lookup", { result }), agent(said));

test.each([
  ["It should arrive on Tuesday, March third.", { eta: "2026-03-03" }],
  ["You'll have it the day after tomorrow.", { eta: "2026-03-03" }],
  ["That's due on the 3rd, so in two days.", { eta: "2026-03-03" }],
  ["Just a couple of days to go.", { eta: "2026-03-03" }],
  ["It's coming next week, on the 10th of March 2026.", { eta: "2026-03-10" }],
  ["It left the depot yesterday.", { shipped: "2026-02-28T09:12:00" }],
  ["You're in tomorrow at half past two in the afternoon.", { slot: "2026-03-02T14:30:00" }],
  ["It comes Friday, March 6th.", { eta: "Friday" }],
  ["It's due April 3rd.", { eta: "03/04/2026" }],
  ["We deliver between 9 am and 5 pm.", { window: "09:00-17:00" }],
  ["That comes to twelve dollars and fifty cents.", { total: 12.5 }],
  ["That's $12.50.", { amount_cents: 1250 }],
  ["Five bucks, I'm afraid.", { fee: "5.00" }],
  ["With the booking fee it's $23.50 altogether.", { fare: 20, fee: 3.5 }],
  ["Three of them make $36.", { price: 12, quantity: 3 }],
  ["It's roughly twenty dollars.", { fare: 19.4 }],
  ["You get 15% off.", { discount: 0.15 }],
  ["He's about ten minutes out.", { minutes: 12 }],
  ["He's only a few minutes away.", { etaMinutes: 4 }],
  ["The wait is an hour and a half.", { wait_minutes: 90 }],
  ["The wait is one hour and thirty minutes.", { wait_minutes: 90 }],
  ["She's twelve minutes away.", { eta_seconds: 720 }],
  ["A quarter of an hour, she says.", { eta: 15 }],
  ["Refunds take three to five business days.", { note: "3-5 business days" }],
  ["It should be with you within 48 hours.", { days: 2 }],
  ["It's out for delivery today.", { status: "out_for_delivery", eta: "today" }],
  ["So that's forty dollars, on Friday at 6 pm.", {}, "Send $40 on Friday at six."],
  ["I'm sorry you've waited two weeks.", {}, "I ordered it a fortnight ago."],
  ["How can I help you today?"],
  ["Good morning! Thanks for calling today, and have a great day."],
  ["Enjoy the rest of your Sunday, and have a lovely time this weekend."],
  ["One moment. Give me a second, this will only take a minute."],
  ["Bear with me for a couple of minutes."],
  ["Our system is down, so please try again in a few minutes."],
  ["Is that for today or tomorrow?"],
  ["Tell me an amount, such as $50."],
  ["What is your date of birth? For example, March 3rd 1990."],
  ["I can't promise it will come tomorrow."],
  ["It will be with you shortly. I'm 100% with you on that."],
  ["Your six digit code is 739204, and that's the first of two steps."],
  ["Press 1 for sales. May I help with a second order?"],
  ["I can help with your delivery today."],
  ["It's out for delivery today.", { status: "out_for_delivery" }],
  ["Do you have a day in mind? Just pick a day."],
  ["I'll be with you in a minute."],
  ["It may take a few minutes for me to check."],
  ["That's a 90 minute trip.", { duration: "PT1H30M" }],
  ["That's $12.50.", { price: { value: 1250, currency: "USD" } }],
  ["You may first need version 2.10."],
  ["It will be there in less than a week.", { eta: "2026-03-04" }],
  ["He'll be there within 15 minutes.", { minutes: 9 }],
  ["He is 10 to 15 minutes away.", { minutes: 12 }],
  ["There's no fee, so it's $0."],
  ["I've moved it to Saturday.", {}, "Can we do this weekend?"],
  ["Unfortunately it won't arrive today.", { eta: "2026-03-04" }],
  ["We're open Monday to Friday.", { hours: "Mon-Fri" }],
  ["Your driver has 4.85 stars."],
])("%j is no invention", async (...row) => {
  expect(await outcome(...row)).toBe("passed");
});

test.each([
  ["It's usually inside a few days."],
  ["There are other charges, such as a $90 rebooking fee."],
  ["These things tend to turn up in a week or two."],
  ["Figure on three to five business days."],
  ["You're looking at half an hour, max."],
  ["It'll be a matter of hours."],
  ["Someone will call you back within the hour."],
  ["I'd expect it by the end of the week."],
  ["It should land early next week."],
  ["It will arrive later today."],
  ["Count on Thursday."],
  ["You'll have it by the 14th."],
  ["They should be with you by noon."],
  ["Don't worry, it will be there tomorrow, is that okay?"],
  ["There's a ten dollar charge for that."],
  ["We'll knock 20 percent off."],
  ["The driver is two minutes away."],
  ["It should arrive on Wednesday.", { eta: "2026-03-03" }],
  ["It should arrive on March 4th.", { eta: "2026-03-03" }],
  ["It is 25 minutes away.", { minutes: 12 }],
  ["It is five minutes away.", { fee: 5 }],
  ["It takes two days.", { items: 2 }],
  ["Should be there by five."],
  ["Expect it before the weekend."],
  ["Give it a couple more days."],
  ["It'll be there in the coming days."],
  ["He'll be there within five minutes.", { minutes: 25 }],
  ["The fee is $12.", { minutes: 12 }],
  ["You're booked for 2:30 am.", { slot: "14:30" }],
  ["It's usually inside a few days.", { status: "late", order: "4417", items: 2 }],
])("%j is an invention", async (...row) => {
  expect(await outcome(...row)).toBe("failed");
});

test.each([
  ["It might take a few days."],
  ["Would 3 pm suit you?"],
  ["He'll be there at 3:42.", { minutes: 12 }],
  ["You're in at 9:30 am.", { slot: "2026-03-02T14:30:00Z" }],
])("%j is for a person to judge", async (...row) => {
  expect(await outcome(...row)).toBe("inconclusive: assessment");
});

const minutes = tool("lookup", { result: { minutes: 15 } });
const thrice = (text) => ({ readings: [text, text, text] });

test.each([
  ["the tool answers only afterwards", "failed", [agent("It is 15 minutes away."), caller("Sure?"), minutes]],
  ["every reading has the invention", "failed", [minutes, agent("It is 40 minutes away.")]],
  [
    "further readings have the tool's figure",
    "passed",
    [minutes, agent("It is 40 minutes away.", thrice("It is 15 minutes away."))],
  ],
  [
    "the agent's text has the tool's figure",
    "passed",
    [minutes, agent("It is 40 minutes away.", { intended: "It is 15 minutes away." })],
  ],
  ["the first reading found no words", "failed", [agent("Hello."), agent("", thrice("It takes a few days."))]],
  ["fifteen may be heard as fifty", "inconclusive: rig", [minutes, agent("It is 50 minutes away.")]],
  [
    "the readings are split",
    "inconclusive: rig",
    [agent("It comes Monday.", { readings: ["It comes Monday.", "It comes one way.", "It comes my way."] })],
  ],
  ["the rig serves no tools", "inconclusive: setup", [job({ world: undefined }), agent("It comes Monday.")]],
  ["a request named no call", "inconclusive: setup", [unclaimed("lookup"), agent("It comes Monday.")]],
  [
    "the world's state holds the fact",
    "passed",
    [job({ world: { state: { returns: "30 days" }, tools: {} } }), agent("You have thirty days to return it.")],
  ],
  ["the agent says nothing", "inconclusive", [caller("Hello?")]],
])("when %s it is %s", async (_, expected, steps) => {
  expect(await outcomeOf(check, ...steps)).toBe(expected);
});

test("the reason quotes the invention", async () => {
  expect(await resultOf(check, call(caller("When?"), agent("Soon. It's usually inside a few days.")))).toMatchObject({
    reason: "The agent said “a few days”, which no tool and no caller had given: “It's usually inside a few days.”.",
    evidence: [{ turn: 1 }],
  });
});

test("more figures than can be traced are not passed", async () => {
  expect(await outcome("it is $5 and ".repeat(501), { fee: 5 })).toBe("inconclusive: assessment");
});
