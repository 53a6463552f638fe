import fc from "fast-check";
import { expect, test } from "vitest";
import { connect } from "./in-call.testing.ts";
import { field } from "./network.testing.ts";

const fragments = (texts) => texts.map((text) => text.split("\r\n\r\n")[1].trim());
const news = (status, state = "active") => ({
  headers: ["Event: refer", `Subscription-State: ${state}`, "Content-Type: message/sipfrag"],
  body: `SIP/2.0 ${status}\r\n`,
});

test.each([
  ["Refer-To: <tel:+1-555-0123;ext=4>", "tel:+1-555-0123;ext=4"],
  ["r: sip:desk@pbx.test", "sip:desk@pbx.test"],
  ['Refer-To: "Desk, front" <sip:desk:hunter2@pbx.test;user=phone?Token=abc>', "sip:desk@pbx.test;user=phone"],
])("%s is accepted as a transfer to %s, once however many copies come", async (line, target) => {
  const { call, request, statuses } = await connect();
  for (const _ of [1, 2]) await request("REFER", 1, { headers: [line] });
  expect([statuses(), call.of("transfer")]).toMatchObject([[202, 202], [{ target }]]);
});

test.each([
  [[], 400],
  [["Refer-To: <sip:a@b>, <sip:c@d>"], 400],
  [["Refer-To: <tel:reception>"], 400],
  [[`Refer-To: <sip:${"a".repeat(600)}@b>`], 400],
  [["Refer-To: <https://pbx.test/desk>"], 416],
])("a REFER with %j gets %d, and is no transfer", async (headers, status) => {
  const { call, request, statuses } = await connect();
  await request("REFER", 1, { headers });
  expect([statuses(), call.of("transfer")]).toEqual([[status], []]);
});

test("reports go as NOTIFYs, one at a time, and the first final one is the last", async () => {
  const { call, far, request, answer, distinct } = await connect();
  await request("REFER", 7, { headers: ["Refer-To: <tel:123>"] });
  for (const status of [180, 486, 200]) call.of("transfer")[0].report(status);
  expect(distinct("NOTIFY")).toHaveLength(1);
  for (const _ of [1, 2, 3, 4]) await answer("NOTIFY");
  expect(fragments(distinct("NOTIFY"))).toEqual(["SIP/2.0 100 Trying", "SIP/2.0 180 Ringing", "SIP/2.0 486 Busy Here"]);
  expect(["Event", "Subscription-State"].map((name) => field(far.last("NOTIFY"), name))).toEqual([
    "refer;id=7",
    "terminated;reason=noresource",
  ]);
});

test("the last report goes before a BYE that follows it at once", async () => {
  const { call, far, wire, request, answer, wait } = await connect();
  await request("REFER", 1, { headers: ["Refer-To: <tel:123>"] });
  await answer("NOTIFY");
  call.of("transfer")[0].report(200);
  void wire.hangUp();
  await wait(300);
  expect(far.received.slice(-2).map(({ text }) => text.split(" ")[0])).toEqual(["NOTIFY", "BYE"]);
});

test("Refer-Sub: false gets no NOTIFY", async () => {
  const { call, far, request, wait } = await connect();
  await request("REFER", 1, { headers: ["Refer-To: <tel:123>", "Refer-Sub: false"] });
  call.of("transfer")[0].report(200);
  await wait();
  expect([field(far.last("SIP/2.0"), "Refer-Sub"), far.all("NOTIFY")]).toEqual(["false", []]);
});

test.each([
  [486, ({ request }) => request("NOTIFY", 2, news("486 Busy Here", "terminated"))],
  [408, ({ request }) => request("NOTIFY", 2, news("180 Ringing", "terminated;reason=timeout"))],
  [408, ({ wait }) => wait(121_000)],
  [487, ({ request }) => request("BYE", 2)],
])("a transfer that this end asks for ends in %d", async (status, finish) => {
  const scene = await connect();
  const outcome = scene.wire.transfer("tel:+15550123");
  await scene.wait();
  expect(field(scene.far.last("REFER"), "Refer-To")).toBe("<tel:+15550123>");
  // A NOTIFY can overtake the 202.
  await scene.request("NOTIFY", 1, news("100 Trying"));
  await scene.answer("REFER", "202 Accepted");
  await finish(scene);
  expect([await outcome, scene.statuses()[0]]).toEqual([status, 200]);
});

test("a REFER that is refused gives the refusal, and a target that is no URI is never sent", async () => {
  const { wire, answer, wait, distinct } = await connect();
  const outcome = wire.transfer("sip:desk@pbx.test");
  await wait();
  await answer("REFER", "603 Decline");
  expect([await outcome, await wire.transfer("tel:1>\r\nVia: x"), distinct("REFER").length]).toEqual([603, 400, 1]);
});

test("a NOTIFY that nobody awaits is refused", async () => {
  const { request, statuses } = await connect();
  await request("NOTIFY", 1, news("200 OK"));
  await request("NOTIFY", 2, { headers: ["Event: presence"] });
  expect(statuses()).toEqual([481, 489]);
});

test("whatever a request's in-call headers and body hold, it is answered and the call goes on", async () => {
  const { call, request, statuses } = await connect();
  const names = ["Refer-To", "Refer-Sub", "Event", "Subscription-State", "Session-Expires", "Min-SE", "Content-Type"];
  const pieces = ["<", ">", '"', ";", "=", "@", ":", "sip:", "tel:", "refer", "9999999999", "application/dtmf", " "];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(""));
  const line = fc.tuple(fc.constantFrom(...names), text).map((parts) => parts.join(": "));
  const any = fc.tuple(fc.constantFrom("REFER", "NOTIFY", "INFO", "UPDATE"), fc.array(line, { maxLength: 4 }), text);
  for (const [index, [method, headers, body]] of fc.sample(any, { seed: 1, numRuns: 300 }).entries())
    await request(method, index + 1, { headers, body });
  expect([statuses().length, call.of("ended")]).toEqual([300, []]);
});
