import fc from "fast-check";
import { expect, test } from "vitest";
import { listenForSip } from "./answer.ts";
import { recordingTap } from "./live.testing.ts";
import { AGENT, field, MemoryNetwork, RIG, sdp, sip } from "./network.testing.ts";

async function listen(onCall = () => {}) {
  const network = new MemoryNetwork();
  const calls = [];
  const listener = await listenForSip({ ...AGENT, clock: network.clock, network }, (call) => {
    calls.push(call);
    onCall(call);
  });
  const caller = network.tap({ host: RIG, port: 5062 });
  const send = (method, { body, to = "<sip:orders@agent.test>", via = `${RIG}:5062`, headers = [] } = {}) => {
    const lines = [`Via: SIP/2.0/UDP ${via};branch=z9hG4bK1`, "From: <sip:%2B1555@a.test>;tag=1", `To: ${to}`];
    caller.send(
      sip([`${method} sip:agent.test SIP/2.0`, ...lines, "Call-ID: x", `CSeq: 1 ${method}`, ...headers], body),
      AGENT,
    );
    return network.clock.advance(20);
  };
  const statuses = () => caller.all("SIP/2.0").map(({ text }) => Number(text.split(" ")[1]));
  return { network, listener, calls, caller, send, statuses };
}

test("copies of an INVITE ring once, and the answer repeats until it is acknowledged", async () => {
  const { network, calls, caller, send, statuses } = await listen();
  for (const _ of [1, 2]) await send("INVITE", { body: sdp(), headers: ["Record-Route: <sip:p.test;lr>"] });
  expect(calls).toMatchObject([{ rung: "sip", from: "+1555" }]);
  const answered = calls[0].answer();
  await network.clock.advance(2000);
  await send("ACK", { to: field(caller.last("SIP/2.0 200"), "To") });
  await network.clock.advance(60_000);
  expect(statuses()).toEqual([180, 180, 200, 200, 200]);
  expect(field(caller.last("SIP/2.0 200"), "Record-Route")).toBe("<sip:p.test;lr>");
  expect(await answered).toMatchObject({ sampleRate: 8000, carrier: "packets" });
});

test("an answer that is never acknowledged is hung up and freed", async () => {
  const { network, calls, caller, send } = await listen();
  await send("INVITE", { body: sdp() });
  await expect(network.clock.run(calls[0].answer())).rejects.toThrow("before it was acknowledged");
  expect([caller.all("BYE").length, network.sockets.size]).toEqual([3, 2]);
});

test("a cancelled call gets 487, and can no longer be answered", async () => {
  const { network, calls, send, statuses } = await listen();
  await send("INVITE", { body: sdp() });
  await send("CANCEL");
  await expect(calls[0].answer()).rejects.toMatchObject({ code: "interrupted" });
  expect([statuses(), network.sockets.size]).toEqual([[180, 200, 487], 2]);
});

test.each([
  ["a rejected call", (call) => call.reject(), sdp(), 486],
  ["an offer with no G.711", (call) => call.answer().catch(() => {}), sdp("4000 RTP/AVP 18"), 488],
])("%s is refused", async (_, onCall, body, status) => {
  const { network, send, statuses } = await listen(onCall);
  await send("INVITE", { body });
  expect([statuses(), network.sockets.size]).toEqual([[180, status], 2]);
});

test("a response goes to the port in Via, or with rport to the port that sent the request", async () => {
  const plain = await listen();
  const named = plain.network.tap({ host: RIG, port: 5999 });
  await plain.send("OPTIONS", { via: "10.0.0.1:5999" });
  expect([named.received.length, plain.statuses()]).toEqual([1, []]);

  const { caller, send } = await listen();
  await send("OPTIONS", { via: "10.0.0.1:5999;rport" });
  expect(field(caller.last("SIP/2.0 200"), "Via")).toContain(`;received=${RIG};rport=5062`);
});

test("closing hangs up the calls that are up, and tells both ends", async () => {
  const inputs = [];
  const { network, listener } = await listen(async (call) =>
    (await call.answer()).listen((input) => inputs.push(input)),
  );
  const call = network.dial();
  await network.clock.advance(100);
  await network.clock.run(listener.close());
  await network.clock.advance(100);
  expect([inputs.at(-1), call.inputs.at(-1)]).toMatchObject([{ type: "ended" }, { type: "ended", how: "hung-up" }]);
  expect(network.sockets.size).toBe(1);
});

test("a call connects and ends cleanly, whichever two messages are lost and whichever come twice", async () => {
  const hold = async (lost, doubled, callerHangsUp) => {
    const callee = { inputs: [] };
    const { network, calls } = await listen(async (call) => {
      callee.wire = await call.answer();
      callee.wire.listen((input) => callee.inputs.push(input));
    });
    let nth = -1;
    network.copies = () => (lost.includes(++nth) ? 0 : doubled.includes(nth) ? 2 : 1);
    const caller = network.dial();
    await network.clock.advance(10_000);
    const [leaving, staying] = callerHangsUp ? [caller, callee] : [callee, caller];
    await network.clock.run(leaving.wire.hangUp());
    await network.clock.advance(100);
    expect(staying.inputs.filter(({ type }) => type === "ended")).toMatchObject([{ how: "hung-up" }]);
    expect([calls.length, network.sockets.size]).toEqual([1, 2]);
  };
  const nths = (maxLength) => fc.array(fc.nat(8), { maxLength });
  await fc.assert(fc.asyncProperty(nths(2), nths(6), fc.boolean(), hold), { seed: 17, numRuns: 150 });
});

test("a call that is refused with a given status is tapped from its INVITE to its ACK", async () => {
  const tap = recordingTap();
  const { network, calls } = await listen((call) => {
    call.observe(tap);
    call.reject(603);
  });
  await network.clock.run(network.dial().outcome);
  await network.clock.advance(100);
  expect(calls[0].to).toBe("orders");
  expect(tap.ladder).toEqual([
    "received INVITE",
    "sent 180 Ringing (INVITE)",
    "sent 603 Decline (INVITE)",
    "received ACK",
  ]);
});

test("a caller that requires 100rel is sent the ringing until its PRACK", async () => {
  const { network, caller, send, statuses } = await listen();
  await send("INVITE", { body: sdp(), headers: ["Require: 100rel"] });
  await network.clock.advance(600);
  const ringing = caller.last("SIP/2.0 180");
  await send("PRACK", { to: field(ringing, "To"), headers: [`RAck: ${field(ringing, "RSeq")} 1 INVITE`] });
  await network.clock.advance(60_000);
  expect(statuses()).toEqual([180, 180, 200]);
});

test("damaged, oversized and repeated copies of one call's messages never end or enter another call", async () => {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(),
    fc.nat(20),
    fc.oneof(fc.string(), fc.constantFrom("\r\n", "a".repeat(20_000))),
  );
  const hold = async (edits) => {
    const inputs = [];
    const { network, caller } = await listen((call) =>
      call.answer().then(
        (wire) => wire.listen((input) => call.callId === "kept" && inputs.push(input)),
        () => {},
      ),
    );
    const kept = network.dial({ callId: "kept" });
    await network.clock.advance(100);
    const keptPorts = [...network.sockets.values()].map(({ local }) => local).filter((local) => local !== caller.local);
    const texts = [];
    network.copies = (bytes) => texts.push(String(bytes)) && 1;
    const other = await network.clock.run(network.dial().outcome);
    await network.clock.run(other.hangUp());
    network.copies = () => 1;
    const before = [kept.inputs.length, inputs.length];

    for (const [nth, at, cut, added] of edits) {
      const text = texts[nth % texts.length];
      const damaged = text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut);
      for (const to of keptPorts) for (const copy of [text, damaged, damaged]) caller.send(Buffer.from(copy), to);
    }
    await network.clock.advance(1000);
    expect([kept.inputs.length, inputs.length]).toEqual(before);
    await network.clock.run(kept.wire.hangUp());
    await network.clock.advance(100);
    expect(inputs.at(-1)).toMatchObject({ type: "ended", how: "hung-up" });
  };
  await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 5 }), hold), { seed: 29, numRuns: 40 });
});
