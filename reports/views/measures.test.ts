import { expect, test } from "vitest";
import { agent, call as built, caller, event, interrupt, tool, wait } from "../../rig/checks/call.testing.ts";
import { renderSummary } from "../terminal/summary.ts";
import { call, result } from "./results.testing.ts";
import { runView } from "./run-view.ts";

function stored(steps, { on = "sip", injections = [] } = {}) {
  const { record, hearing } = built(...steps);
  const own = call({ on });
  Object.assign(own.attempts[0], { log: record, hearing: { ...hearing, injections } });
  return own;
}
const measuresOf = (calls) => runView(result(calls)).measures[0];
const summaryOf = (calls, width = 100) => renderSummary(result(calls), { colour: false, width, dataFlag: "" });

const LONG = "Welcome to the shop where we sell all sorts of things to everyone.";
const yields = () => stored([agent(LONG), event({ type: "clear", droppedMs: 900 }), interrupt("Stop", 300)]);
const talksOn = () => stored([agent(LONG), interrupt("Stop", 3000)]);
const mayHaveFinished = () => stored([agent(LONG), interrupt("Stop", 300)]);

test("replies with a tool call are apart, and neither a cut-in nor a silence flatters them", () => {
  const measures = measuresOf([
    stored([caller("Hi"), agent("Yes?"), caller("My order"), tool("lookup"), wait(2000), agent("Shipped.")]),
    stored([caller(LONG), wait(-2000), agent("Sorry?"), wait(2000), caller("Hello")]),
  ]);

  expect(measures).toMatchObject({
    replyMs: { count: 1, p50: 500, p95: null },
    toolReplyMs: { count: 1, p50: 2500 },
    cutIns: { count: 1, of: 1 },
    unanswered: { count: 1, of: 4 },
  });
});

test("a rate has a share only from ten decided occasions", () => {
  const nine = [...Array.from({ length: 8 }, yields), talksOn(), mayHaveFinished()];

  expect(measuresOf(nine).yielded).toEqual({ count: 8, of: 9, undecided: 1, share: null });
  expect(summaryOf(nine)).toMatch(/Yield rate +8\/9\n +1 undecided/);
  expect(summaryOf([...nine, talksOn()])).toMatch(/Yield rate +80% \(8\/10\)/);
});

test("yield rate and selectivity are shown together or not at all", () => {
  const backchannel = { kind: "backchannel", startMs: 900, endMs: 1200, landed: true, turn: 0, spokeOnMs: 3500 };

  expect(summaryOf([yields()])).toMatch(/Yield rate +1\/1\n +Selectivity +–/);
  expect(summaryOf([stored([agent(LONG)], { injections: [backchannel] })])).toMatch(
    /Yield rate +–\n +Selectivity +1\/1/,
  );
  expect(summaryOf([stored([agent(LONG)])])).not.toMatch(/Yield rate|Selectivity/);
});

test("a narrow terminal gets the channels in several tables", () => {
  const calls = ["audio", "sip", "webrtc"].map((on) => stored([agent("Hello.")], { on }));
  const lines = summaryOf(calls, 40).match(/^ +Greeting.*/gm);

  expect(lines.map((line) => line.match(/500 ms/g).length)).toEqual([2, 1]);
});
