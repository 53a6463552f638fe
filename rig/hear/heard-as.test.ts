import { expect, test } from "vitest";
import { call, caller, event, wait } from "../checks/call.testing.ts";
import { attachHeardAs } from "./heard-as.ts";

const heard = (text) => event({ type: "agent-heard", text });

function transcripts(...steps) {
  const { record, hearing } = call(...steps);
  attachHeardAs(hearing.turns, record);
  return hearing.turns.map(({ heardAs }) => heardAs);
}

test("a transcript's pieces join, and a turn with none keeps none", () => {
  expect(transcripts(caller("My order"), heard("my"), heard("order"), caller("Bye"))).toEqual(["my order", undefined]);
});

test("a transcript that comes as the next turn begins is of the one before", () => {
  expect(transcripts(caller("Hi"), caller("Bye"), wait(-200), heard("hi"))).toEqual(["hi", undefined]);
});

test("the transcript of a backchannel is no part of a turn", () => {
  const backchannel = event({ type: "injection", kind: "backchannel", sent: true });

  expect(transcripts(caller("Hi"), heard("hi"), backchannel, wait(900), heard("mm-hmm"))).toEqual(["hi"]);
});
