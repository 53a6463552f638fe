import { expect, test } from "vitest";
import { writePcap } from "../../adapters/wire/capture/pcap.ts";
import { keepingSecrets } from "./keeping.ts";

const caller = { facts: { pin: { value: "7392", secret: true } } };
const RATE = 100;
const loud = () => new Int16Array(30 * RATE).fill(1000);
const said = (startS, text, kind = "say") => ({
  speaker: "caller",
  kind,
  text,
  startMs: startS * 1000,
  endMs: startS * 1000 + 1000,
});
const heard = (startS, text) => ({ ...said(startS, text), speaker: "agent", segments: [said(startS, text)] });

async function stored({ turns = [], job = {}, pcap = undefined, checks = [] }) {
  const kept = { lines: [] };
  const parts = keepingSecrets(
    { scenarios: [{ caller }] },
    {
      store: { addAttempt: async (_, record) => Object.assign(kept, record) },
      observer: { said: (_id, _speaker, text) => kept.lines.push(text) },
    },
  );
  const tracks = { sampleRate: RATE, caller: loud(), sent: loud(), heard: loud() };
  const log = { job: { id: "a", caller, line: {}, ...job }, attempt: 1, events: [], ending: { reason: "completed" } };
  await parts.store.addAttempt("run", { ...log, tracks, pcap }, { turns }, { checks });
  return { ...kept, parts };
}

/** The seconds in whose middle there is sound. */
const audible = (samples) => [...Array(30).keys()].filter((second) => samples[(second + 0.5) * RATE] !== 0);

test("only turns that were heard and hold no secret keep their sound", async () => {
  const turns = [
    heard(0, "Your PIN?"),
    said(3, "It is 7392."),
    heard(6, "Heaven free fine shoe."),
    said(9, "Yes."),
    heard(12, "Seven three, you said?"),
    said(15, "[keys 4]", "keys"),
    heard(18, "Thanks."),
    heard(21, ""),
    heard(24, "Goodbye."),
  ];
  const { tracks } = await stored({ turns });
  expect([tracks.caller, tracks.sent, tracks.heard].map(audible)).toEqual([[9], [0, 9, 24], [0, 24]]);
});

test("the line's echo of a secret is silenced too", async () => {
  const turns = [heard(0, "7392?"), said(2, "Yes."), said(5, "Really.")];
  const { tracks } = await stored({ turns, job: { line: { echo: { delayMs: 1000 } } } });
  expect([tracks.caller, tracks.sent].map(audible)).toEqual([[2, 5], [5]]);
});

test("a call that could not be heard keeps no sound, and one without the secret keeps all", async () => {
  const job = { caller: { facts: {} } };
  expect(audible((await stored({})).tracks.heard)).toEqual([]);
  expect(audible((await stored({ job, turns: [heard(0, "Hello.")] })).tracks.heard)).toHaveLength(30);
  expect(audible((await stored({ job, turns: [heard(0, "Theirs is 7392.")] })).tracks.heard)).toEqual([]);
});

test("live progress is masked, and an undecided call is assessed again from its real sound", async () => {
  const { parts, lines } = await stored({ checks: [{ outcome: "inconclusive" }] });
  parts.observer.said("a", "agent", "Seven three nine two?");
  expect(lines).toEqual(["[secret pin]?"]);
  expect(audible((await parts.store.recall("a", 1)).record.tracks.heard)).toHaveLength(30);
});

test.each(["127.0.0.1", "::1"])("a pcap on %s keeps RTP headers and SIP, and no sound, key or secret", async (host) => {
  const rtp = (type, payload) =>
    Buffer.concat([Buffer.from([0x80, type]), Buffer.from("seq-ts-src"), Buffer.from(payload)]);
  const info = (body) => Buffer.from(`INFO sip:a@b SIP/2.0\r\nX-Pin: 7392\r\n\r\n${body}`);
  const capture = async (key) => {
    const all = [rtp(0, `sound ${key}`), rtp(101, [key, 10, 0, 160]), info(`Signal=${key}\r\n`), info(key)];
    const ends = { local: { host, port: 1 }, remote: { host, port: 2 } };
    return (
      await stored({
        pcap: writePcap(
          all.map((bytes) => ({ atMs: 0, ...ends, bytes })),
          0,
        ),
      })
    ).pcap;
  };
  const pcap = await capture(7);
  expect(pcap).toEqual(await capture(5));
  expect(pcap.toString("latin1")).toMatch(/seq-ts-src.*seq-ts-src.*X-Pin: \*{4}\r\n\r\nSignal=\*/s);
});

test("a secret in the path of a tool request is masked, and the tool's name is kept", async () => {
  const kept = [];
  const store = { addAttempt: async (_, { events }) => void kept.push(...events) };
  const log = { job: { caller }, events: [{ type: "tool", tool: "verify73/7392" }], ending: {} };
  await keepingSecrets({ scenarios: [{ caller }] }, { store, observer: {} }).store.addAttempt(
    "run",
    log,
    { turns: [] },
    { checks: [] },
  );
  expect(kept).toEqual([{ type: "tool", tool: "verify73/[secret pin]" }]);
});
