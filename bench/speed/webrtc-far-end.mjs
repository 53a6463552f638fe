// The far end of a WebRTC load, in a process of its own. It talks in rounds, and decodes nothing.
import { warmUp } from "../../dist/adapters/channels/offer/dial.js";
import { systemClock as clock } from "../../dist/adapters/clock/system-clock.js";
import { serveWeb } from "../../dist/app/reference-agent/web-server.js";
import { resample } from "../../dist/rig/audio/resample.js";
import { Speaker } from "../../dist/rig/media/speaker.js";
import { TALK } from "./talk.mjs";

const talks = new Map();

async function answer(call) {
  const wire = await call.answer();
  if (!talks.has(wire.sampleRate)) talks.set(wire.sampleRate, resample(TALK, wire.sampleRate).samples);
  const speaker = new Speaker(wire, clock, clock.nowMs());
  for (let round = 0; round < 100; round++) speaker.play(talks.get(wire.sampleRate));
  wire.listen(({ type }) => type === "ended" && speaker.close());
}

await warmUp();
process.send((await serveWeb({ host: "127.0.0.1", port: 0, clock }, { answer })).port);
process.on("disconnect", () => process.exit());
