import { TextStreamReader } from "@livekit/rtc-node";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { CALLER } from "./server.ts";
import { Transcripts } from "./transcripts.ts";

function listening() {
  const [inputs, clock] = [[], new VirtualClock()];
  const transcripts = new Transcripts((input) => inputs.push(input), clock);
  function open(sender, segment, final) {
    let chunks;
    const attributes = { "lk.segment_id": segment, "lk.transcription_final": final };
    const stream = new ReadableStream({ start: (controller) => (chunks = controller) });
    const read = transcripts.read(new TextStreamReader({ attributes }, stream), sender);
    const write = (text) => chunks.enqueue({ content: Buffer.from(text) });
    const end = (text) => {
      write(text);
      chunks.close();
      return read;
    };
    return { write, end };
  }
  return { inputs, clock, transcripts, open };
}

test("the agent's stream is one message when it ends, though its header says that it is not final", async () => {
  const { inputs, clock, transcripts, open } = listening();
  const stream = open("agent", "a", "false");
  stream.write("It has ship");
  await clock.advance(1200);
  expect([inputs, transcripts.agentIsWriting]).toEqual([[], true]);
  await stream.end("ped. ");
  expect([inputs, transcripts.agentIsWriting]).toEqual([
    [{ type: "text", text: "It has shipped.", tookMs: 1200 }],
    false,
  ]);
});

test("of the caller's words, only the final revision of each segment counts, once", async () => {
  const { inputs, open } = listening();
  await open(CALLER, "a", "false").end("Wear");
  await open(CALLER, "a", "true").end("Where is it?");
  await open(CALLER, "a", "true").end("Where is it?");
  await open(CALLER, "b", "true").end("Where is it?");
  expect(inputs).toEqual(Array(2).fill({ type: "transcript", text: "Where is it?" }));
});

test("words that the agent leaves unclosed are kept, once", async () => {
  const { inputs, clock, transcripts, open } = listening();
  const stream = open("agent", "a", "false");
  stream.write("Goodbye.");
  await clock.advance(1);
  transcripts.flush();
  await stream.end("");
  expect(inputs).toEqual([{ type: "text", text: "Goodbye.", tookMs: 1 }]);
});
