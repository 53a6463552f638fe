import fc from "fast-check";
import { expect, test } from "vitest";
import { RigError } from "../../rig/model/errors.ts";
import { transcriptOffers } from "./transcript.ts";

const offersOf = (text) => transcriptOffers("t", Buffer.from(text));
const read = async (text) => Promise.all(offersOf(text).map((offer) => offer.read()));
const jsonl = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

const CLEAN = 'call,speaker,text,start,end\n007,agent,"Hello, café",0.5,1.5\n007,caller,012345,2.1,63.5\n';
const LINES = [
  { speaker: "agent", text: "Hello, café", startMs: 500, endMs: 1500 },
  { speaker: "caller", text: "012345", startMs: 2100, endMs: 63_500 },
];
const TURNS = [
  { role: "assistant", content: "Hello, café", start: 0.5, end: 1.5 },
  { role: "user", content: [{ type: "text", text: "012345" }], start: 2.1, end: 63.5 },
];

test.each([
  ["clean", CLEAN],
  [
    "with a BOM, CRLF, a title and empty rows",
    `\uFEFFMarch calls\n\n${CLEAN.replace("\n007", "\n,,,,\n007")}\n`.replaceAll("\n", "\r\n"),
  ],
  ["in UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  [
    "from a German spreadsheet",
    "Call ID;Speaker;Text;Start (s);End (s)\n007;Agent;Hello, café;0,5;1,5\n;Customer;012345;2,1;63,5",
  ],
  [
    "with tabs, out of order, and clock times",
    "text\tROLE\tcall\tstart\tend\n012345\tuser\t007\t0:02.1\t0:01:03.5\nHello, café\tBot:\t007\t0:00.5\t0:01.5",
  ],
  [
    "in milliseconds",
    'call,speaker,text,start_ms,endMs\n007,agent,"Hello, café",500,1500\n007,caller,012345,2100,63500',
  ],
  ["as a turn on each line", jsonl(...TURNS.map((turn) => ({ conversation_id: "007", ...turn })))],
  [
    "as a call on each line",
    jsonl({
      id: "007",
      messages: [{ role: "system", content: "Be kind" }, { role: "assistant", content: null }, ...TURNS],
    }),
  ],
])("a transcript %s is the same call", async (_, text) => {
  const [offer, ...others] = offersOf(text);

  expect([offer.name, (await offer.read()).lines, others]).toEqual(["t#007", LINES, []]);
  expect(await offer.digest()).toBe(await offersOf(CLEAN)[0].digest());
});

test.each([
  ["1,2", 1000],
  ["1,2.5", 100],
  ["1.001,2.5", 0],
  ["2031-03-14T12:00:01Z,2031-03-14 12:00:02", 1000],
  ["1,", undefined],
  [",", undefined],
])("times of %s are good to %s ms", async (times, precisionMs) => {
  const [call] = await read(`speaker,text,start,end\nagent,Hello,${times}`);

  expect(call.precisionMs).toBe(precisionMs);
  expect(call.ending.atMs).toBeLessThan(3000);
});

test.each([
  ["speaker_1,Hi,1,2", /Line 3 has the speaker “speaker_1”/],
  ["agent,Hi,soon,2", /Line 3 has the time “soon”/],
  ['agent,Hi,"1,500",1600', /Line 3 .* thousands or a fraction/],
  ["agent,Hi,5,2", /Line 3 .* ends before it starts/],
  ["agent,,1,2", /Line 3 has a turn with no text/],
  ["agent,Hi, there,1,2", /Line 3 has more values/],
  ['agent,"Hi,1,2', /quote on line 3/],
  ["agent,Hi,1200,2400", /far too long/],
  ["agent,Hi,1,2\n".repeat(2001), /over 2,000 rows/],
])("a wrong row is refused with its line and cause: %#", async (row, message) => {
  await expect(read(`Title\nspeaker,text,start,end\n${row}`)).rejects.toThrow(message);
});

test("a broken line loses only its own call, unless it could be a turn of any", async () => {
  const offers = offersOf(`${jsonl({ turns: TURNS })}\n{"turns": [\n${jsonl({ turns: TURNS })}`);
  const outcomes = await Promise.allSettled(offers.map((offer) => offer.read()));

  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(() => offersOf(`${jsonl(...TURNS)}\n{"role":`)).toThrow("Line 3 is not a JSON object");
});

test("any words come through CSV and JSON Lines alike, and any damage is refused in words", async () => {
  const words = fc.string({ unit: fc.constantFrom(...'a1é ,;"\t\n{|') }).map((text) => `x${text}x`);
  await fc.assert(
    fc.asyncProperty(fc.array(words, { minLength: 1 }), fc.nat(), fc.string(), async (texts, at, junk) => {
      const csv = `speaker,text\n${texts.map((text) => `agent,"${text.replaceAll('"', '""')}"`).join("\n")}`;
      for (const file of [csv, jsonl(...texts.map((text) => ({ speaker: "agent", text })))]) {
        const [{ lines }] = await read(file);
        expect(lines.map(({ text }) => text)).toEqual(texts.map((text) => text.replace(/\s+/g, " ")));
        const damaged = file.slice(0, at % file.length) + junk + file.slice((at % file.length) + 1);
        await read(damaged).catch((error) => expect(error).toBeInstanceOf(RigError));
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});
