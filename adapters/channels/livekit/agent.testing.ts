// An agent for the contract suite. It uses the SDK alone, so it runs on the fake and on a real server alike.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import * as rtc from "@livekit/rtc-node";
import { AccessToken } from "livekit-server-sdk";
import { onTestFinished } from "vitest";
import { ring } from "../contract.testing.ts";
import { Microphone } from "./microphone.ts";
import { SAMPLE_RATE } from "./protocol.ts";
import { CALLER } from "./server.ts";

export async function joinAsAgent({ url, apiKey, apiSecret }, name, room = new rtc.Room()) {
  const token = new AccessToken(apiKey, apiSecret, { identity: "agent" });
  token.addGrant({ roomJoin: true, room: name, canUpdateOwnMetadata: true });
  await room.connect(url, await token.toJwt());
  onTestFinished(() => room.disconnect());
  return room;
}

async function takeCall(server, name, agent, rung) {
  const room = new rtc.Room();
  const called = deferred();
  const post = async (input) => (await called.promise)(input);
  room.registerTextStreamHandler("lk.chat", async (reader) => post({ type: "text", text: await reader.readAll() }));
  room.on("dtmfReceived", (code, key) => post({ type: "key", key: "0123456789*#"[code] === key ? key : "?" }));
  for (const event of ["participantDisconnected", "disconnected"])
    room.on(event, () => post({ type: "ended", how: "hung-up" }));
  room.on("trackSubscribed", async (track) => {
    for await (const { data } of new rtc.AudioStream(track, SAMPLE_RATE, 1)) post({ type: "stream", samples: data });
  });
  const joined = once(room, "participantConnected");
  await joinAsAgent(server, name, room);
  if (!room.remoteParticipants.has(CALLER)) await joined;
  const { attributes } = room.remoteParticipants.get(CALLER);
  const microphone = new Microphone(rtc);
  // A server announces those who publish nothing in batches, and so may never show one that leaves at once.
  const turnDown = async () => {
    await room.localParticipant.setAttributes({ "lk.agent.state": "initializing" });
    await microphone.publish(room.localParticipant);
    await room.disconnect();
  };
  const end = {
    ...{ rung, callId: attributes["sidetone.call"], from: attributes["sidetone.from"], sampleRate: SAMPLE_RATE },
    async accept() {
      await microphone.publish(room.localParticipant);
      await room.localParticipant.setAttributes({ "lk.agent.state": "listening" });
    },
    sendAudio: (samples) => microphone.send(samples),
    sendText: (text) => room.localParticipant.sendText(text, { topic: "lk.transcription" }),
    hangUp: () => room.disconnect(),
    reject: () => turnDown().catch(() => {}),
  };
  called.resolve(ring(agent, end));
}

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}

/** Relays a ws:// server, so that a test can close its address, count its sockets, and learn of each call's room. */
export async function listenThrough(server, agent, rung) {
  const { hostname, port } = new URL(server.url);
  const [sockets, rooms] = [new Set(), new Set()];
  const relay = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
    near.on("data", (bytes) => {
      const name = /"names":\["(.+?)"/.exec(bytes)?.[1];
      if (name && !rooms.has(name)) void takeCall(server, name, agent, rung);
      rooms.add(name);
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const close = async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => relay.close(resolve));
  };
  onTestFinished(close);
  return { settings: { ...server, url: `ws://127.0.0.1:${relay.address().port}` }, close };
}
