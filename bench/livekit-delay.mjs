// How much a LiveKit room adds to a reply time: tones go each way between the rig's wire and a bare participant.
import { setTimeout as sleep } from "node:timers/promises";
import * as rtc from "@livekit/rtc-node";
import { AccessToken, RoomServiceClient } from "livekit-server-sdk";
import { loadDial } from "../dist/adapters/channels/livekit/dial.js";
import { Microphone } from "../dist/adapters/channels/livekit/microphone.js";
import { SAMPLE_RATE } from "../dist/adapters/channels/livekit/protocol.js";
import { systemClock as clock } from "../dist/adapters/clock/system-clock.js";
import { FRAME_MS } from "../dist/rig/ports/wire.js";

const { LIVEKIT_URL: url, LIVEKIT_API_KEY: apiKey, LIVEKIT_API_SECRET: apiSecret } = process.env;
if (!url || !apiKey || !apiSecret) throw new Error("Set LIVEKIT_URL, LIVEKIT_API_KEY and LIVEKIT_API_SECRET.");
const [TONES, FRAMES_A_TONE] = [20, 50];

const callId = `delay${process.pid}`;
const target = { rung: "webrtc", callId, from: "1", settings: { url, apiKey, apiSecret, agentName: "nobody" } };
const dialling = (await loadDial())(target, { clock, signal: new AbortController().signal });
const service = new RoomServiceClient(url, apiKey, apiSecret);
let name;
while (!(name = (await service.listRooms()).find((each) => each.name.includes(callId))?.name)) await sleep(100);

const delaysMs = { "to the agent": [], "to the caller": [] };
let toneAtMs;
function onsets(delays) {
  let lastToneAtMs;
  return (samples) => {
    const loudAt = samples.findIndex((sample) => sample > 4000);
    if (loudAt < 0 || lastToneAtMs === toneAtMs) return;
    lastToneAtMs = toneAtMs;
    delays.push(clock.nowMs() + (1000 * loudAt) / SAMPLE_RATE - toneAtMs);
  };
}
const [atAgent, atCaller] = Object.values(delaysMs).map(onsets);

const room = new rtc.Room().on("trackSubscribed", async (track) => {
  for await (const { data } of new rtc.AudioStream(track, SAMPLE_RATE, 1)) atAgent(data);
});
const token = new AccessToken(apiKey, apiSecret, { identity: "agent" });
token.addGrant({ roomJoin: true, room: name });
await room.connect(url, await token.toJwt());
const microphone = new Microphone(rtc);
await microphone.publish(room.localParticipant);
const wire = await dialling;
wire.listen((input) => input.type === "stream" && atCaller(input.samples));

const tone = Int16Array.from(
  { length: (SAMPLE_RATE * FRAME_MS) / 1000 },
  (_, at) => 12_000 * Math.sin((at * Math.PI) / 10),
);
const startMs = clock.nowMs();
for (let index = 0; index < TONES * FRAMES_A_TONE; index++) {
  await sleep(Math.max(0, startMs + index * FRAME_MS - clock.nowMs()));
  const phase = (index % FRAMES_A_TONE) - 25;
  if (phase === 0) toneAtMs = clock.nowMs();
  const frame = phase >= 0 && phase < 10 ? tone : new Int16Array(tone.length);
  wire.pack(frame)();
  void microphone.send(frame);
}
await Promise.all([room.disconnect(), wire.hangUp()]);
await rtc.dispose();

const row = (delays) => {
  const sorted = delays.map(Math.round).sort((a, b) => a - b);
  return { tones: sorted.length, minMs: sorted[0], p50Ms: sorted[sorted.length >> 1], maxMs: sorted.at(-1) };
};
console.table(Object.fromEntries(Object.entries(delaysMs).map(([way, delays]) => [way, row(delays)])));
