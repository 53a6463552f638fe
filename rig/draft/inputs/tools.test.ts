import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../inputs/problems.ts";
import { parseTools } from "./tools.ts";

const parse = (value) => parseTools(JSON.stringify(value, null, 1), "tools.json");
const parameters = { type: "object", properties: { code: { type: "string" } }, required: ["code"] };
const tool = { name: "verify", description: "Checks a code", parameters };

test.each([
  ["chat tools", [{ type: "function", function: { ...tool, strict: true } }]],
  ["Responses tools", [{ type: "web_search" }, { type: "function", ...tool }]],
  ["a whole request", { model: "any", tools: [{ type: "function", function: tool }] }],
  ["functions", { functions: [tool] }],
  ["one tool", tool],
  ["tools with a mistyped type", [{ type: "Functon", function: tool }]],
])("%s give the same tool", (_, written) => {
  expect(parse(written)).toEqual([tool]);
});

test("an OpenAPI operation takes its address's parameters beside its body, and has an example of its answer", () => {
  const document = `
openapi: 3.0.3
paths:
  /rides/{id}:
    parameters: [{ name: id, in: path, schema: { type: string, example: 0413 } }, { name: X-Key, in: header }]
    patch:
      operationId: changeRide
      summary: Changes a ride
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Ride" } } } }
      responses:
        200: { content: { application/json: { schema: { $ref: "#/components/schemas/Ride" } } } }
    delete: { responses: { 204: { description: Gone } } }
components:
  schemas:
    Ride:
      allOf:
        - { required: [status, seats], properties: { status: { enum: [booked], readOnly: true } } }
        - properties:
            seats: { type: integer, format: int32, minimum: 0, exclusiveMinimum: true, nullable: true }
            next: { $ref: "#/components/schemas/Ride" }
`;
  const [change, remove] = parseTools(document, "api.yaml");

  expect(change).toMatchObject({
    name: "changeRide",
    description: "Changes a ride",
    result: { status: "booked", seats: 2 },
  });
  expect(change.parameters).toMatchObject({
    required: ["id", "seats"],
    properties: { id: { example: "0413" }, seats: { type: ["integer", "null"], exclusiveMinimum: 0 }, next: {} },
  });
  expect([Object.keys(change.parameters.properties), remove.name]).toEqual([
    ["id", "seats", "next"],
    "delete_rides_id",
  ]);
});

const withArgument = (schema, more = {}) => [{ name: "a", parameters: { properties: { b: schema }, ...more } }];
const doubling = Object.fromEntries(
  [0, 1, 2, 3, 4, 5, 6].map((n) => [
    n,
    { properties: Object.fromEntries([..."abcdef"].map((key) => [key, n < 6 ? { $ref: `#/$defs/${n + 1}` } : {}])) },
  ]),
);

test.each([
  [[tool, tool], /tools\.json:\d+:\d+: Two tools are named/],
  [[{ ...tool, name: "a b" }], /not a tool's name/],
  [{ swagger: "2.0" }, /not OpenAPI 3/],
  [[], /no function or operation/],
  [withArgument({ $ref: "http://127.0.0.1:9/b.json" }), /nothing is fetched/],
  [withArgument({ $ref: "#/nowhere" }), /leads to nothing/],
  [withArgument({ $ref: "#/$defs/0" }, { $defs: doubling }), /more than 2000 parts/],
  [withArgument({ type: "text" }), /not a JSON Schema/],
  [Array.from({ length: 65 }, (_, n) => ({ name: `t${n}` })), /more than 64/],
])("tools file %# is refused with its cause", (written, reason) => {
  expect(() => parse(written)).toThrow(reason);
});

test("any JSON gives tools or a refusal, and never a crash", () => {
  const key = fc.constantFrom(
    ..."$ref properties items allOf anyOf required type enum content schema parameters responses requestBody 200 in name examples".split(
      " ",
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, 1, true, "#", "#/paths", "object", "query"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, (junk) => {
      for (const written of [
        [{ name: "a", parameters: junk }],
        { openapi: "3.1.0", paths: { "/a": { post: junk } } },
      ]) {
        try {
          expect(parse(written)).toHaveLength(1);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
