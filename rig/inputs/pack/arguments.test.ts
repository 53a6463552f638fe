import { expect, test } from "vitest";
import { problemsOf, read, withKeys } from "../inputs.testing.ts";
import { argumentFault, schemaFault } from "./arguments.ts";

const worldOf = (tool) => read(withKeys(`world:\n  tools:\n    book: ${tool}`)).pack.world;
const problemsWith = (tool) => problemsOf(() => worldOf(tool));

const world = worldOf(`
      description: Books a ride
      parameters:
        $schema: http://json-schema.org/draft-07/schema#
        type: object
        properties:
          code: { type: string, enum: [0413, "7"] }
          day: { type: string, format: date, example: 2031-03-14 }
          stops: { type: array, items: { type: object, properties: { seats: { type: integer, minimum: 1 } } } }
        required: [code]
        additionalProperties: false
      rules: [{ once: true, status: 503 }, { returns: ok }]`);

test("a tool keeps its rules apart from its definition", () => {
  expect(world.tools.book).toEqual([{ once: true, status: 503 }, { returns: "ok" }]);
  expect(worldOf("{ description: Books, returns: ok }")).toEqual({
    state: {},
    tools: { book: [{ returns: "ok" }] },
    definitions: { book: { description: "Books" } },
  });
  expect(worldOf("{ returns: ok }")).toStrictEqual({ state: {}, tools: { book: [{ returns: "ok" }] } });
});

test("arguments that fit have no fault, and nor has a tool with no schema", () => {
  expect(argumentFault(world, "book", { code: "0413", day: "2031-03-14", stops: [{ seats: 2 }] })).toBeUndefined();
  expect(argumentFault(world, "constructor", 1)).toBeUndefined();
});

test.each([
  [{}, "“code” is missing"],
  [{ code: 413 }, "“code” must be string"],
  [{ code: "413" }, '“code” must be "0413" or "7"'],
  [{ code: "7", day: "tomorrow" }, '“day” must match format "date"'],
  [{ code: "7", stops: [{ seats: 0 }] }, "“stops.0.seats” must be >= 1"],
  [{ code: "7", tip: 1 }, "“tip” is not one of them"],
  [null, "they must be object"],
])("%j is told what is wrong", (args, fault) => {
  expect(argumentFault(world, "book", args)).toBe(`The arguments of book do not fit its schema: ${fault}.`);
});

test.each([
  ["{ parameters: { type: object, requried: [a] } }", /^3:\d+ .*unknown keyword: "requried"/],
  ["{ parameters: { code: string } }", /^3:\d+ .*Its type is not object/],
  ["{ parameters: { type: object, properties: { a: { type: text } } } }", /^3:\d+ .*properties\/a\/type/],
  ['{ parameters: { type: object, $ref: "http://127.0.0.1:1/s.json" } }', /^3:\d+ .*can't resolve reference/],
  ["{ returns: 1, rules: [{ returns: 2 }] }", /^3:\d+ returns stands beside rules/],
])("%s is refused with its line", (tool, problem) => {
  expect(problemsWith(tool)).toEqual([expect.stringMatching(problem)]);
});

test.each([
  [{ type: "string", "x-order": 1 }, /^$/],
  [{ type: "string", format: "phone" }, /format “phone” is not one that can be checked/],
  [{ type: ["string", null] }, /"null" needs its quotes/],
])("a schema copied from elsewhere, with %j, is taken or told what to change", (code, fault) => {
  expect(schemaFault({ type: "object", properties: { code } }) ?? "").toMatch(fault);
});
