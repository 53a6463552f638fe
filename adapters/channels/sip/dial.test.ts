import { expect, test } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { AGENT, answerByHand, dialByHand, field, MemoryNetwork, RIG, rtp, sdp } from "./network.testing.ts";

const rigSockets = (network) => [...network.sockets.keys()].filter((address) => address.startsWith(`${RIG}:`));

test("the INVITE names the call and the caller, asks for rport and offers the chosen codecs", async () => {
  const { invite } = await dialByHand({ from: "+1 555>\r\nX: y", settings: { codecs: ["PCMA"] } });
  expect(invite).toMatch(/^INVITE sip:orders@agent.test SIP\/2.0\r\n/);
  expect(field(invite, "X-Sidetone-Call")).toBe("c-1");
  expect(field(invite, "From")).toMatch(/^<sip:\+1%20555%3E%0D%0AX%3A%20y@192.0.2.1:\d+>;tag=/);
  expect(field(invite, "Via")).toMatch(/;branch=z9hG4bK\w+;rport$/);
  expect(invite).toMatch(/m=audio \d+ RTP\/AVP 8 101\r\n/);
});

test("an unanswered INVITE is resent at doubling intervals, and the address is then unreachable", async () => {
  const { network, far, call } = await dialByHand();
  const error = await network.clock.run(call.outcome);
  expect(far.received.map(({ atMs }) => atMs - 5)).toEqual([0, 500, 1500, 3500, 7500]);
  expect(error).toMatchObject({ code: "unreachable", message: expect.stringContaining("responded to the INVITE") });
  expect([network.clock.nowMs(), rigSockets(network)]).toEqual([CONNECT_TIMEOUT_MS, []]);
});

test("a closed port is unreachable at once", async () => {
  const network = new MemoryNetwork();
  const error = await network.clock.run(network.dial().outcome);
  expect(error).toMatchObject({ code: "unreachable", message: expect.stringContaining("Nothing listens") });
  expect([network.clock.nowMs(), rigSockets(network)]).toEqual([5, []]);
});

test("an unknown host is unreachable", async () => {
  const network = new MemoryNetwork();
  network.resolve = () => Promise.reject(Object.assign(new Error(), { code: "ENOTFOUND" }));
  expect(await network.dial().outcome).toMatchObject({
    code: "unreachable",
    message: expect.stringContaining("unknown"),
  });
});

test.each([
  ["302 Moved Temporarily", "unreachable", /named no SIP address/],
  ["401 Unauthorized", "unreachable", /authentication/],
  ["404 Not Found", "unreachable", /uri/],
  ["407 Proxy Authentication Required", "unreachable", /authentication/],
  ["480 Temporarily Unavailable", "rejected", /unavailable/],
  ["486 Busy Here", "rejected", /busy/],
  ["488 Not Acceptable Here", "rejected", /PCMU or PCMA/],
  ["503 Service Unavailable", "rejected", /could not take/],
  ["603 Decline", "rejected", /declined/],
])("%s is acknowledged on the INVITE's branch, and is %s", async (status, code, words) => {
  const { network, far, call, invite, reply } = await dialByHand();
  await reply(invite, status);
  const error = await call.outcome;
  expect(error).toMatchObject({ code, message: expect.stringContaining(status) });
  expect(`${error.message} ${error.hint}`).toMatch(words);
  expect(field(far.last("ACK"), "Via")).toBe(field(invite, "Via"));
  expect(field(far.last("ACK"), "To")).toMatch(/;tag=far$/);
  expect(rigSockets(network)).toEqual([]);
});

test("a call that rings out is cancelled, and counts as rejected", async () => {
  const { far, call, invite, reply, wait } = await dialByHand();
  await reply(invite, "180 Ringing");
  await wait(CONNECT_TIMEOUT_MS);
  expect(field(far.last("CANCEL"), "Via")).toBe(field(invite, "Via"));
  await reply(invite, "487 Request Terminated");
  expect(await call.outcome).toMatchObject({ code: "rejected", message: expect.stringContaining("rang out") });
  expect(far.received.map(({ text }) => text.split(" ")[0])).toEqual(["INVITE", "CANCEL", "ACK"]);
});

test("an interrupted call is cancelled only once the far end has responded", async () => {
  const { network, far, call, invite, reply, wait } = await dialByHand();
  call.abort();
  await wait();
  expect(far.all("CANCEL")).toHaveLength(0);
  await reply(invite, "100 Trying");
  expect(far.all("CANCEL")).toHaveLength(1);
  expect(await network.clock.run(call.outcome)).toMatchObject({ code: "interrupted" });
  expect(rigSockets(network)).toEqual([]);
});

test("an answer that crosses the CANCEL is acknowledged and hung up", async () => {
  const { far, call, invite, reply, wait } = await dialByHand();
  await reply(invite, "180 Ringing");
  call.abort();
  await wait();
  await reply(invite, "200 OK", { body: sdp() });
  await reply(far.last("BYE"), "200 OK");
  expect(far.received.map(({ text }) => text.split(" ")[0])).toEqual(["INVITE", "CANCEL", "ACK", "BYE"]);
  expect(await call.outcome).toMatchObject({ code: "interrupted" });
});

test.each(["", "rubbish", sdp("4000 RTP/AVP 18")])("an answer with no usable audio is hung up: %j", async (body) => {
  const { far, call, reply } = await answerByHand({ body });
  await reply(far.last("BYE"), "200 OK");
  expect(await call.outcome).toMatchObject({ code: "protocol" });
});

test("every copy of the answer is acknowledged, and each message is a signal", async () => {
  const { far, call, invite, reply } = await answerByHand();
  await reply(invite, "200 O\u001b[2JK", { body: sdp() });
  const [first, second] = far.all("ACK");
  expect(second.text).toBe(first.text);
  expect(field(first.text, "Via")).not.toBe(field(invite, "Via"));
  expect(call.of("signal").map(({ direction, summary }) => `${direction} ${summary}`)).toEqual([
    "sent INVITE",
    "received 200 OK (INVITE)",
    "sent ACK",
    "received 200 O[2JK (INVITE)",
    "sent ACK",
  ]);
});

test("a second phone's answer is hung up, and the call goes on with the first", async () => {
  const { far, call, invite, reply } = await answerByHand();
  await reply(invite, "200 OK", { body: sdp(), tag: "other" });
  expect(far.all("BYE").map(({ text }) => field(text, "To"))).toEqual(["<sip:orders@agent.test>;tag=other"]);
  expect(call.of("ended")).toEqual([]);
});

test.each([
  ["the Contact", [], "sip:leg@192.0.2.9:7000", []],
  [
    "a loose route",
    ["<sip:b.test;lr>, <sip:192.0.2.9:7001;lr>"],
    "sip:leg@192.0.2.9:7000",
    ["<sip:192.0.2.9:7001;lr>", "<sip:b.test;lr>"],
  ],
  ["a strict route", ["<sip:192.0.2.9:7001>"], "sip:192.0.2.9:7001", ["<sip:leg@192.0.2.9:7000>"]],
])("ACK and BYE follow %s", async (_, recorded, uri, routes) => {
  const { network, call, invite, reply, wait } = await dialByHand();
  const hop = network.tap({ ...AGENT, port: recorded.length > 0 ? 7001 : 7000 });
  const headers = ["Contact: <sip:leg@192.0.2.9:7000>", ...recorded.map((route) => `Record-Route: ${route}`)];
  await reply(invite, "200 OK", { body: sdp(), headers });
  void call.wire.hangUp();
  await wait();
  expect(hop.received.map(({ text }) => text.split("\r\n")[0])).toEqual([`ACK ${uri} SIP/2.0`, `BYE ${uri} SIP/2.0`]);
  expect(hop.last("BYE").match(/(?<=^Route: ).*/gm) ?? []).toEqual(routes);
});

test.each([
  ["audio that overtakes the answer is kept", "180 Ringing", "", [1]],
  ["early media is not", "183 Session Progress", sdp(), []],
])("%s", async (_, status, body, kept) => {
  const { media, rigRtp, call, invite, reply } = await dialByHand();
  await reply(invite, status, { body });
  media.send(rtp(1), rigRtp);
  await reply(invite, "200 OK", { body: sdp() });
  expect(call.of("packet").map(({ packet }) => packet.sequence)).toEqual(kept);
});
