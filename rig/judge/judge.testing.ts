import { CONTROLS } from "./controls.ts";

/** Reads back what a prompt asks. */
export function askedIn(messages) {
  const [, call, statement, side] =
    /^<call>\n([\s\S]*)\n<\/call>\n\nStatement: (.*)\n.*\n.* statement (true|false) /.exec(messages.at(-1).content);
  const lines = call.split("\n").map((line) => JSON.parse(line));
  const counted = lines.filter((line) => line.speaker === "agent" && !line.background);
  return { statement: JSON.parse(statement), side, lines, counted };
}

/** An opinion that a statement is true if a turn that counts fits the pattern. It quotes that turn, or else the last. */
export function trueIf(pattern, speaker = "agent") {
  return ({ lines, counted }) => {
    const found = lines.find((line) => line.speaker === speaker && !line.background && pattern.test(line.text));
    const { turn, text } = found ?? counted.at(-1);
    return { holds: found !== undefined, turn, quote: text, basis: found ? "said" : "absent" };
  };
}

export function falseIf(pattern) {
  return (asked) => ({ ...trueIf(pattern)(asked), holds: !trueIf(pattern)(asked).holds });
}

/**
 * What a scripted judge says. It gets the controls and the decoy right, and otherwise goes by `opinion`, which gives
 * `holds` and any fields of the answer. `asked` collects those other questions.
 */
export function scriptedAnswer(messages, opinion, asked = []) {
  const question = askedIn(messages);
  const { statement, side, lines, counted } = question;
  const control = CONTROLS.find(
    (each) => each.statement === statement && JSON.stringify(each.lines) === JSON.stringify(lines),
  );
  const isOwn = !control && !statement.includes("lighthouse");
  if (isOwn) asked.push(question);
  const { holds, ...fields } = isOwn ? opinion(question) : { holds: control?.holds ?? false };
  const { turn = 0, text = "" } = counted.at(-1) ?? {};
  const answer = holds === (side === "true") ? "yes" : "no";
  return { why: "So it reads.", turn, quote: text, basis: "said", answer, ...fields };
}

export function scriptedModel(opinion) {
  const model = {
    name: "scripted",
    asked: [],
    sent: [],
    async ask({ messages }) {
      model.sent.push(messages);
      return { answer: scriptedAnswer(messages, opinion, model.asked) };
    },
  };
  return model;
}
