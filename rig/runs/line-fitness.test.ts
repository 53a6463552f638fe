import { expect, test } from "vitest";
import { AUDIO_CHANNEL, packOf, VOICE } from "../conduct/puppet.testing.ts";
import { PRESET_LINES } from "../model/line.ts";
import { planCalls } from "./plan.ts";
import { select } from "./selection.ts";

const channel = (name, capabilities) => ({ summary: { ...AUDIO_CHANNEL, name, rung: name }, capabilities });
const TYPED = ["text", "audio"].map((hears) => channel(hears === "text" ? "text" : "spoken", { sends: "text", hears }));
const ALL = [...TYPED, channel("audio", VOICE)];
const hi = { script: ["Hi"] };

function plan(scenario, lines, channels = ALL) {
  const pack = packOf({ scenarios: [{ id: "only", ...scenario }] });
  const selected = select(pack, { lines });
  const { jobs, leftOut } = planCalls({ pack, selected, channels, numbers: [], seed: 1, newCallId: () => "" });
  return { on: jobs.map(({ key }) => key.channel), leftOut };
}

test.each(Object.keys(PRESET_LINES).slice(1))("the line %s is left out wherever the caller types", (line) => {
  const { on, leftOut } = plan({ caller: hi }, [line]);

  expect(on).toEqual(["audio"]);
  expect(leftOut).toMatchObject(["text", "spoken"].map((name) => ({ channel: name, line })));
});

test("so is a scenario or a step with a line of its own, unless that is clean", () => {
  expect(plan({ caller: hi, line: "street" }).on).toEqual(["audio"]);
  expect(plan({ caller: { script: [{ say: "Hi", line: { loss: "3%" } }] } }).on).toEqual(["audio"]);
  expect(plan({ caller: hi, line: "clean" }).on).toEqual(["text", "spoken", "audio"]);
});

test("a run whose line can act on no channel is refused", () => {
  expect(() => plan({ caller: hi }, ["street"], TYPED)).toThrow(/no call to make.*this caller types/);
});

test("barge-in is left out of a scenario that does not open by speaking", () => {
  const { leftOut } = plan({ caller: { script: [{ keys: "1" }, "Hi"] } }, ["clean", "barge-in"], ALL.slice(2));

  expect(leftOut).toMatchObject([{ line: "barge-in", reason: expect.stringContaining("does not open by speaking") }]);
});
