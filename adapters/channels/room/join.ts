import type { Device } from "mediasoup-client";
import type { ConsumerOptions, RtpCapabilities, TransportOptions } from "mediasoup-client/types";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { duration } from "../../../rig/model/wording.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { connect } from "../../wire/websocket/connect.ts";
import type { Link } from "../../wire/websocket/link.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { peerHandlers, placeholderTrack } from "./peer-handler.ts";

type Ask = <Reply>(method: string, data?: object) => Promise<Reply>;

interface Joined {
  routerRtpCapabilities: RtpCapabilities;
  sendTransport: TransportOptions;
  recvTransport: TransportOptions;
}

/** The agent's end of a room: it joins with mediasoup-client, and resolves when it may speak. */
export async function joinRoom(client: { Device: typeof Device }, url: string, clock: Clock): Promise<Wire> {
  const { hostname } = new URL(url);
  const [send, recv] = [new Peer(clock, hostname), new Peer(clock, hostname)];
  const inputs = new Mailbox<WireInput>();
  let link: Link | undefined;
  let onEnded = (_detail: string) => {};
  const hangUp = async () => {
    inputs.close();
    await Promise.all([link?.hangUp(), send.close(), recv.close()]);
  };
  const take = (input: WireInput) => {
    inputs.post(input);
    if (input.type !== "ended") return;
    onEnded(input.detail);
    void hangUp();
  };
  try {
    const handlerFactory = peerHandlers({
      send: { peer: send, offer: await send.describe("offer") },
      recv: { peer: recv, offer: await recv.describe("offer") },
    });
    const join = async (signal: AbortSignal) => {
      link = await connect(url, {}, { clock, signal });
      const ended = new Promise<never>((_, reject) => {
        onEnded = (message) => reject(new RigError({ code: "interrupted", message }));
      });
      link.listen(take);
      const entering = enter(new client.Device({ handlerFactory }), asker(link));
      return Promise.race([ended, entering.then(() => Promise.all([send.connected(), recv.connected()]))]);
    };
    const message = `The room could not be joined within ${duration(CONNECT_TIMEOUT_MS)}.`;
    const context = { clock, signal: new AbortController().signal };
    const [out, back] = await beforeDeadline(context, join, () => new RigError({ code: "unreachable", message }));
    out.listen((input) => input.type === "ended" && take(input));
    back.listen(take);
    const { sampleRate, sendDelayMs, carrier, pack } = out;
    return { sampleRate, sendDelayMs, carrier, pack, listen: (listener) => inputs.listen(listener), hangUp };
  } catch (error) {
    await hangUp();
    throw error;
  }
}

async function enter(device: Device, ask: Ask): Promise<void> {
  const room = await ask<Joined>("join");
  await device.load({ routerRtpCapabilities: room.routerRtpCapabilities });
  const send = device.createSendTransport(room.sendTransport);
  const recv = device.createRecvTransport(room.recvTransport);
  for (const transport of [send, recv]) {
    transport.on("connect", ({ dtlsParameters }, done, fail) => {
      ask<void>("connect", { transportId: transport.id, dtlsParameters }).then(done, fail);
    });
  }
  send.on("produce", ({ kind, rtpParameters }, done, fail) => {
    ask<{ id: string }>("produce", { kind, rtpParameters }).then(done, fail);
  });
  await recv.consume(await ask<ConsumerOptions>("consume", { rtpCapabilities: device.rtpCapabilities }));
  await send.produce({ track: placeholderTrack() });
}

function asker(link: Link): Ask {
  const waiting: ((reply: JsonObject) => void)[] = [];
  const event = (message: JsonObject) => {
    if (typeof message.key === "string") link.post({ type: "key", key: message.key });
    else if (typeof message.id === "number") waiting[message.id]?.(message);
  };
  link.read({ event, bytes: () => {} });
  return <Reply>(method: string, data = {}) =>
    new Promise<Reply>((resolve, reject) => {
      const id = waiting.length;
      waiting.push(({ data, error }) =>
        error ? reject(new RigError({ code: "protocol", message: `${method}: ${error}` })) : resolve(data as Reply),
      );
      link.send({ id, method, data });
    });
}
