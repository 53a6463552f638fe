import { expect, test } from "vitest";
import { connect } from "./in-call.testing.ts";
import { field, sdp } from "./network.testing.ts";

test.each([
  ["application/dtmf-relay", "Signal=5\r\nDuration=160\r\n", 200, ["5"]],
  ["Application/DTMF-Relay; charset=utf-8", "Duration= 80\nsignal = #", 200, ["#"]],
  ["application/dtmf-relay", "Signal=10\r\n", 200, ["*"]],
  ["application/dtmf", "a\r\n", 200, ["A"]],
  ["application/dtmf", "16", 200, []],
  ["application/dtmf", "", 200, []],
  ["application/dtmf-relay", "Signal=\r\n", 400, []],
  ["application/media_control+xml", "<x/>", 415, []],
])("an INFO of %s %j gets %d, and its copy presses nothing more", async (type, body, status, keys) => {
  const { call, request, statuses, wait } = await connect();
  for (const _ of [1, 2]) await request("INFO", 1, { headers: [`Content-Type: ${type}`], body });
  await wait(1000);
  expect([statuses(), call.of("key").map(({ key }) => key)]).toEqual([[status, status], keys]);
});

test("keys go by INFO as they come up, in order, and in the plain form once the usual one is refused", async () => {
  const { wire, answer, distinct, wait } = await connect({ settings: { keys: "info" }, body: sdp("4000 RTP/AVP 0") });
  for (const key of "12#") wire.pressKey(key, 120);
  await wait(119);
  expect(distinct("INFO")).toEqual([]);
  await wait(600);
  for (const status of ["200 OK", "415 Unsupported Media Type", "200 OK", "200 OK"]) await answer("INFO", status);
  expect(distinct("INFO").map((text) => [field(text, "Content-Type"), text.split("\r\n\r\n")[1]])).toEqual([
    ["application/dtmf-relay", "Signal=1\r\nDuration=120\r\n"],
    ["application/dtmf-relay", "Signal=2\r\nDuration=120\r\n"],
    ["application/dtmf", "2"],
    ["application/dtmf", "#"],
  ]);
});
