import { expect, test } from "vitest";
import { toJson } from "../files/json.ts";
import { renderCall, renderSummary } from "../terminal/index.ts";
import { phoneCall } from "./network.testing.ts";
import { call, result } from "./results.testing.ts";

const plain = { colour: false, width: 100, dataFlag: "" };

function stored(options = {}) {
  const made = phoneCall(options).call;
  made.attempts[0].pcap = "/project/data/a.pcap";
  return result([made, call({ on: "text" })]);
}

test("the JSON has the network's figures, the pcap's path and what happened to the call", () => {
  const { run, calls } = JSON.parse(JSON.stringify(toJson(stored(), "/project/out")));

  expect(calls[0]).toMatchObject({
    pcap: "../data/a.pcap",
    hangUpCause: { q850: 16 },
    telephony: [{ type: "change" }, { type: "change" }, { type: "transfer", atMs: 6600, status: 486 }],
    network: {
      ...{ postDialMs: 300, answerMs: 1000, firstPacketMs: 15, firstSoundMs: 200, codec: "PCMU", oneWay: [] },
      fromAgent: { lost: 6, lossShare: 0.0164 },
      toAgent: { lost: 0, lossShare: 0 },
    },
  });
  expect(calls[0].network.sip[0]).toMatchObject({ atMs: -1000, direction: "sent", title: "INVITE", resent: false });
  expect(calls[1]).toMatchObject({ pcap: null, network: null, hangUpCause: null, telephony: [] });
  expect(run.measures.map(({ postDialMs }) => postDialMs.p50)).toEqual([null, 300]);
});

test("what the far end never reported is null in the JSON and not known in the terminal", () => {
  const silent = stored({ rtcp: false });

  expect(toJson(silent, "/").calls[0].network).toMatchObject({
    roundTripMs: null,
    toAgent: { lost: null, lossShare: null, jitterMs: null, estimatedMos: null },
  });
  expect(renderCall(silent, "phone", plain)).toMatch(/Lost +1\.64% \(6 of 365\) +not known/);
  expect(renderSummary(silent, plain)).not.toContain("Loss out");
});

test("the terminal shows the signalling, the hold, the transfer and the cause, with no control character", () => {
  const text = renderCall(stored({ said: "a\u001b[2Jb" }), "phone", plain);

  expect(text).toMatch(/put the agent on hold.*transfer to “tel:a.*busy \(486\).*The reason given: Q\.850 cause 16/s);
  expect(text).toMatch(/-0:01\.0 → INVITE\n +-0:00\.7 ← 180 Ringing/);
  expect(text).toMatch(/MOS \(estimate\) +4\.\d\d +4\.39/);
  expect(text).toContain("/project/data/a.pcap");
  expect(text).not.toContain("\u001b");
});
