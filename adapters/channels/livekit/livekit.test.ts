import * as rtc from "@livekit/rtc-node";
import { TokenVerifier } from "livekit-server-sdk";
import { describe, expect, test, vi } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { dial, serve, until } from "../servers.testing.ts";
import { joinAsAgent, listenThrough } from "./agent.testing.ts";
import { Microphone } from "./microphone.ts";
import { livekitProtocol as protocol } from "./protocol.ts";

vi.mock("@livekit/rtc-node", async (real) => (await import("./fake-rtc.testing.ts")).fakeRtc(await real()));

const KEY = { apiKey: "key", apiSecret: "a-secret-of-thirty-two-characters" };

async function fakeServer() {
  const onRequest = (_request, response) => response.writeHead(200, { Connection: "close" }).end("{}");
  const { host, requests } = await serve({ onRequest });
  return { server: { ...KEY, url: `ws://${host}` }, requests };
}

describe.each(protocol.rungs)("LiveKit on %s", (rung) => {
  keepsTheContract({
    protocol,
    rung,
    listen: async (agent) => listenThrough((await fakeServer()).server, agent, rung),
  });
});

/** A caller who has joined its room, and waits for an agent. */
async function ringing(settings = {}, rung = "webrtc") {
  const [{ server, requests }, clock] = [await fakeServer(), new VirtualClock()];
  const connect = vi.spyOn(rtc.Room.prototype, "connect").mockClear();
  const dialling = dial(protocol, { ...server, ...settings }, { clock, rung });
  dialling.catch(() => {});
  await until(() => expect(connect).toHaveResolved());
  const [[, token]] = connect.mock.calls;
  const claims = await new TokenVerifier(KEY.apiKey, KEY.apiSecret).verify(token);
  const join = () => joinAsAgent(server, claims.video.room);
  return { dialling, clock, claims, requests, join, callersRoom: connect.mock.contexts[0] };
}

async function answered() {
  const call = await ringing();
  await new Microphone(rtc).publish((await call.join()).localParticipant);
  const [wire, inputs] = [await call.dialling, []];
  wire.listen((input) => inputs.push(input));
  return { ...call, wire, inputs };
}

test("the token dispatches the named agent alone, with no empty field for an older server to refuse", async () => {
  const { claims } = await ringing({ agentName: "desk", metadata: { tenant: 7 }, attributes: { plan: "gold" } });
  expect(claims.roomConfig).toEqual({
    agents: [{ agentName: "desk", metadata: '{"tenant":7}' }],
    emptyTimeout: 10,
    departureTimeout: 10,
  });
  expect(claims.attributes).toEqual({ plan: "gold", "sidetone.call": "call-1", "sidetone.from": "+15550100123" });
});

test.each([
  [{ agentName: "dsek" }, "Dispatch: no agent named “dsek” joined the room within 15 s.", "letter for letter"],
  [{}, "Dispatch: no agent joined the room within 15 s.", "give it as agentName"],
])("with %j, an agent that never joins is not blamed, and the room is deleted", async (settings, message, hint) => {
  const { dialling, clock, requests, claims } = await ringing(settings);
  await clock.advance(CONNECT_TIMEOUT_MS);
  await expect(dialling).rejects.toMatchObject({ code: "unreachable", message, hint: expect.stringContaining(hint) });
  expect(requests.at(-1)).toMatchObject({
    url: "/twirp/livekit.RoomService/DeleteRoom",
    body: JSON.stringify({ room: claims.video.room }),
  });
});

test("an agent that joins and never speaks up has let the call ring out", async () => {
  const { dialling, clock, join } = await ringing();
  await join();
  await clock.advance(CONNECT_TIMEOUT_MS);
  await expect(dialling).rejects.toMatchObject({ code: "rejected", message: expect.stringContaining("no audio") });
});

test.each([
  ["disconnected", "ROOM_DELETED", "hung-up"],
  ["disconnected", "PARTICIPANT_REMOVED", "hung-up"],
  ["disconnected", "SERVER_SHUTDOWN", "rig-fault"],
  ["reconnecting", "", "rig-fault"],
])("%s %s ends the call as %s", async (event, reason, how) => {
  const { callersRoom, inputs } = await answered();
  callersRoom.emit(event, rtc.DisconnectReason[reason]);
  expect(inputs.at(-1)).toMatchObject({ type: "ended", how });
});

test("each half of a frame is sent from its own buffer", async () => {
  const capture = vi.spyOn(rtc.AudioSource.prototype, "captureFrame").mockClear();
  const { wire } = await answered();
  wire.pack(Int16Array.from({ length: 640 }, (_, index) => index).subarray(320))();
  expect(capture.mock.calls.map(([{ data }]) => new Int16Array(data.buffer)[0])).toEqual([320, 480]);
});
