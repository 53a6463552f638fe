import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { listenForSip } from "../../adapters/channels/sip/answer.ts";
import { dialOver } from "../../adapters/channels/sip/dial.ts";
import { callAwaiter } from "../../adapters/channels/sip-answer/dial.ts";
import { evidenceOf } from "../../adapters/wire/capture/evidence.ts";
import { Recorder } from "../../adapters/wire/capture/recorder.ts";
import { makeCertificates } from "../../adapters/wire/sip/certificates.testing.ts";
import { scratchFolder } from "../../rig/inputs/inputs.testing.ts";
import { FRAME_MS } from "../../rig/ports/wire.ts";
import { fencedNetwork, HOST, skippingClock, startBarrage } from "./sip-soak.testing.ts";

const CALLS = 1000;
const AT_ONCE = 16;
const PATIENCE = { timeout: 60_000, interval: FRAME_MS };
// Their lengths have no common factor, so every mixture comes up.
const TRANSPORTS = ["udp", "tcp", "tls"];
const MEDIA = [{}, { srtp: true }, { codecs: ["G722", "PCMA"] }, { codecs: ["opus", "PCMU"], srtp: true }];
const PLOTS = [
  "plain",
  "hold",
  "move-port",
  "codec",
  "transfer",
  "held",
  "busy",
  "cancelled",
  "bad-answer",
  "outbound",
  "plain",
];

/** One end of a call, which notes the streams that it sends and those that it is given. */
function newEnd({ clock, remember }) {
  const recorder = remember(new Recorder(clock));
  const end = { recorder, sent: new Set(), heard: [], inputs: [], index: 0 };
  end.tap = remember({
    media: (media) => recorder.media(media),
    packet(packet) {
      if (packet.kind === "rtp" && packet.direction === "sent") end.sent.add(Buffer.from(packet.bytes).readUInt32BE(8));
      recorder.packet(packet);
    },
  });
  end.take = (wire) => {
    end.wire = remember(wire);
    wire.listen((input) => {
      if (input.type === "transfer") input.report(486);
      if (input.type !== "packet") return end.inputs.push(input);
      input.decoder.decode(input.packet.payload);
      end.heard.push(input.packet.ssrc);
    });
  };
  return end;
}

async function talk(...ends) {
  const before = ends.map(({ heard }) => heard.length);
  const exchange = () => {
    for (const end of ends) end.wire.pack(new Int16Array(end.wire.sampleRate / 50).fill(900), end.index++)();
    return ends.every(({ heard }, index) => heard.length >= before[index] + 5);
  };
  await vi.waitUntil(exchange, PATIENCE);
}

async function holdAndResume({ wire }) {
  expect(await wire.change({ kind: "hold", direction: "sendonly" })).toMatchObject({ direction: "recvonly" });
  expect(await wire.change({ kind: "resume" })).toMatchObject({ direction: "sendrecv" });
}

/** Resolves to how the call went. */
async function holdCall(index, rig) {
  const { network, clock, listeners, expected, ca } = rig;
  const [transport, media, plot] = [TRANSPORTS, MEDIA, PLOTS].map((choices) => choices[index % choices.length]);
  const [caller, callee, interrupt, callId] = [newEnd(rig), newEnd(rig), new AbortController(), `call-${index}`];
  const target = { rung: "sip", callId, from: `+1555${index}` };
  const dial = (uri, more) =>
    dialOver(
      network,
      { ...target, settings: { uri, ...media, ...more } },
      { clock, signal: interrupt.signal, tap: caller.tap },
    );

  expected.set(callId, async (call) => {
    call.observe(callee.tap);
    if (plot === "busy") call.reject();
    else if (plot === "cancelled") interrupt.abort();
    else callee.take(await call.answer());
  });
  if (plot === "outbound") {
    expected.set(callId, async (uri) => caller.take(await dial(uri)));
    const settings = { url: `http://${HOST}/`, callWithin: PATIENCE.timeout, ...media };
    callee.take(await rig.awaitCall({ ...target, settings }, { clock, signal: interrupt.signal, tap: callee.tap }));
  } else {
    const { port } = listeners[plot === "bad-answer" ? plot : transport];
    const by = plot === "bad-answer" ? "udp" : transport;
    const outcome = await dial(`sip:agent@${HOST}:${port};transport=${by}`, by === "tls" && { tls: { ca } }).catch(
      (error) => error,
    );
    expected.delete(callId);
    if (outcome instanceof Error) {
      if (!["busy", "cancelled", "bad-answer"].includes(plot)) throw outcome;
      return `${plot}: ${outcome.code}`;
    }
    caller.take(outcome);
  }
  await vi.waitUntil(() => caller.wire && callee.wire, PATIENCE);
  expected.delete(callId);

  await talk(caller, callee);
  if (plot === "hold" || plot === "held") await holdAndResume(plot === "hold" ? caller : callee);
  if (plot === "transfer") expect(await callee.wire.transfer("tel:+15550123")).toBe(486);
  if (plot === "move-port" || plot === "codec") {
    const change = { kind: plot, codec: media.codecs?.[1] ?? "PCMA" };
    expect(await caller.wire.change(change)).toMatchObject({ accepted: true });
  }
  await talk(caller, callee);

  const [leaver, other] = index % 5 < 3 ? [caller, callee] : [callee, caller];
  await leaver.wire.hangUp({ text: callId });
  const ended = await vi.waitUntil(() => other.inputs.find(({ type }) => type === "ended"), PATIENCE);
  await other.wire.hangUp();
  expect(ended, callId).toMatchObject({ how: "hung-up", cause: { text: callId } });
  expect([new Set(caller.heard), new Set(callee.heard)], callId).toEqual([callee.sent, caller.sent]);
  const capture = caller.recorder.finish({ startMs: 0, endMs: clock.nowMs() });
  expect(String(Buffer.from(evidenceOf(capture, { conceal: (text) => text, headers: [] }).pcap))).not.toMatch(
    new RegExp(`call-(?!${index}\\b)\\d|stray-`),
  );
  return `${plot}: completed`;
}

async function openRig(certificates) {
  const [network, clock, expected, remembered] = [fencedNetwork(), skippingClock(), new Map(), []];
  const remember = (thing) => {
    remembered.push(new WeakRef(thing));
    return thing;
  };
  // A stray is answered too, so that its SDP is read. It never acknowledges.
  const onCall = (call) => void (expected.get(remember(call).callId)?.(call) ?? call.answer()).catch(() => {});
  const listen = (options) => listenForSip({ host: HOST, port: 0, clock, network, ...options }, onCall);
  const listeners = {
    udp: await listen({}),
    tcp: await listen({ transport: "tcp" }),
    tls: await listen({ transport: "tls", tls: certificates.server }),
    "bad-answer": await listen({ rewrite: { answer: (sdp) => sdp.replace(/m=audio \d+/, "m=audio many") } }),
  };
  const awaitCall = callAwaiter(network, (_, { callId, uri }) => expected.get(callId)(uri));
  return { network, clock, listeners, expected, remember, remembered, awaitCall, ca: certificates.ca };
}

function holdings() {
  const handles = process.getActiveResourcesInfo().filter((name) => /^(?:UDP|TCP)/.test(name));
  return { handles, descriptors: readdirSync("/dev/fd").length };
}

test(`${CALLS} calls amid stray and damaged packets stay apart, and leave nothing behind`, async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const certificates = makeCertificates(scratchFolder());
  const before = holdings();
  const rig = await openRig(certificates);
  const listening = holdings();

  const stopBarrage = await startBarrage(rig.network);
  const tally = {};
  let next = 0;
  const work = async () => {
    while (next < CALLS) {
      const outcome = await holdCall(next++, rig);
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    }
  };
  let thrown;
  await Promise.all(Array.from({ length: AT_ONCE }, work)).finally(async () => (thrown = await stopBarrage()));
  expect(
    Object.keys(tally)
      .filter((outcome) => !outcome.endsWith("completed"))
      .sort(),
  ).toEqual(["bad-answer: protocol", "busy: rejected", "cancelled: interrupted"]);
  expect(thrown.datagrams).toBeGreaterThan(CALLS);

  // The listeners are still open, so whatever they keep of a call shows.
  await vi.waitFor(() => {
    rig.clock.skip(10_000);
    expect([rig.clock.timers.size, holdings()]).toEqual([0, listening]);
  }, PATIENCE);
  await vi.waitFor(async () => {
    await sleep(0);
    collectGarbage();
    expect(rig.remembered.filter((reference) => reference.deref()).length).toBe(0);
  }, PATIENCE);
  expect(rig.remembered.length).toBeGreaterThan(4 * CALLS);

  await Promise.all(Object.values(rig.listeners).map((listener) => listener.close()));
  await vi.waitFor(() => expect(holdings()).toEqual(before), PATIENCE);
});
