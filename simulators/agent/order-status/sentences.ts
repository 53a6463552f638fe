export const SAY = {
  name: "Northwind Retail.",
  introduction: "Hello, this is Northwind Retail.",
  // Long and unbroken, so that an early interruption lands in speech.
  thanks: "Thank you for calling our automated order line.",
  abilities: "I can tell you where your order is.",
  askCode: "What is your six digit code?",
  canHelp: "I can help with that.",
  codeLength: "I need all six digits.",
  codeWrong: "That code does not match.",
  codeNeeded: "I need the code to protect your account.",
  noCode: "Without the right code, I cannot look up your order.",
  verifyDown: "Sorry, I cannot check codes right now.",
  lookupDown: "Sorry, our order system is unavailable.",
  notFound: "Sorry, I could not find that order.",
  unavailable: "Sorry, I cannot do that on this line.",
  callback: "A member of our team will call you back.",
};

const STATUSES = new Map([
  ["shipped", "Your order has shipped."],
  ["delivered", "Your order has been delivered."],
  ["delayed", "I'm sorry, your order is delayed."],
  ["cancelled", "That order has been cancelled."],
  ["not_found", SAY.notFound],
]);
const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export function statusSentence(status: string): string {
  return STATUSES.get(status) ?? `Your order is ${status.replaceAll("_", " ")}.`;
}

export function arrivalSentence(day: string): string {
  return `It should arrive on ${day}.`;
}

export const SENTENCES = [...Object.values(SAY), ...STATUSES.values(), ...WEEKDAYS.map(arrivalSentence)];
