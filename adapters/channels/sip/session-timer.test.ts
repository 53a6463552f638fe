import { expect, test } from "vitest";
import { connect } from "./in-call.testing.ts";
import { dialByHand, field, sdp } from "./network.testing.ts";

const timer = (value) => [`Session-Expires: ${value}`, "Require: timer"];
const ended = (detail) => [{ how: "lost", detail: expect.stringMatching(detail) }];

test("no timer is asked for by default, and a call without one lasts", async () => {
  const { invite, far, call, wait } = await connect();
  await wait(7_200_000);
  expect([field(invite, "Session-Expires"), far.received.length, call.of("ended")]).toEqual([undefined, 2, []]);
  expect(invite).toMatch(/^Supported:.*timer/m);
});

test.each([
  ["UPDATE", ["Allow: INVITE, UPDATE, BYE"]],
  ["INVITE", []],
])("as the refresher, the rig sends %s at half time", async (method, allow) => {
  const { far, call, answer, wait } = await connect({ headers: [...timer("90;refresher=uac"), ...allow] });
  for (const sequence of [2, 3, 4]) {
    await wait(44_900);
    expect(far.received.at(-1).text).not.toContain(`CSeq: ${sequence}`);
    await wait(200);
    expect(far.last(method)).toContain(`CSeq: ${sequence} ${method}`);
    expect(field(far.last(method), "Session-Expires")).toBe("90;refresher=uac");
    await answer(method, "200 OK", { headers: timer("90;refresher=uac"), body: method === "INVITE" ? sdp() : "" });
  }
  expect(call.of("ended")).toEqual([]);
});

test("a refresh that is refused lets the timer run out", async () => {
  const { call, answer, wait } = await connect({ headers: timer("90;refresher=uac") });
  await wait(45_100);
  await answer("INVITE", "403 Forbidden");
  await wait(45_000);
  expect(call.of("ended")).toMatchObject(ended(/timer of 90 s ran out: the far end accepted no refresh/));
});

test("a far end that stops refreshing is hung up on, and told why", async () => {
  const { far, call, request, wait } = await connect({ headers: timer("90;refresher=uas") });
  await wait(45_000);
  await request("UPDATE", 1, { headers: ["Supported: timer", "x: 120;refresher=uac"] });
  expect(far.last("SIP/2.0")).toMatch(/Session-Expires: 120;refresher=uac\r\nRequire: timer/);
  await wait(87_000);
  expect(call.of("ended")).toEqual([]);
  await wait(1100);
  expect(call.of("ended")).toMatchObject(ended(/timer of 120 s ran out: the far end was to refresh it/));
  expect(field(far.last("BYE"), "Reason")).toBe('SIP;cause=408;text="Session timer expired"');
});

test("a request with no timer turns it off", async () => {
  const { call, request, wait } = await connect({ headers: timer("90;refresher=uas") });
  await request("UPDATE", 1);
  await wait(200_000);
  expect(call.of("ended")).toEqual([]);
});

test("a timer under 90 s gets 422, but one that a proxy put in for a far end without timers is kept by the rig", async () => {
  const { far, request, statuses, distinct, wait } = await connect();
  await request("UPDATE", 1, { headers: ["Supported: timer", "Session-Expires: 30"] });
  expect(field(far.last("SIP/2.0"), "Min-SE")).toBe("90");
  await request("UPDATE", 2, { headers: ["Session-Expires: 30"] });
  expect([statuses(), field(far.last("SIP/2.0"), "Session-Expires")]).toEqual([[422, 200], "30;refresher=uas"]);
  await wait(15_100);
  expect(distinct("INVITE")).toHaveLength(2);
});

test("the channel's timer is raised by a 422, and kept by the rig where the far end knows none", async () => {
  const { far, invite, reply, wait } = await dialByHand({ settings: { sessionTimer: 90_000, refresher: "agent" } });
  expect(field(invite, "Session-Expires")).toBe("90;refresher=uas");
  await reply(invite, "422 Session Interval Too Small", { headers: ["Min-SE: 600"] });
  const second = far.last("INVITE");
  expect([field(second, "Session-Expires"), field(second, "Min-SE")]).toEqual(["600;refresher=uas", "600"]);
  await reply(second, "200 OK", { body: sdp() });
  await wait(300_100);
  expect(field(far.last("INVITE"), "Session-Expires")).toBe("600;refresher=uac");
});
