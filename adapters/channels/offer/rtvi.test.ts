import { describe, expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../clock/system-clock.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { dialWire, serve, until } from "../servers.testing.ts";
import { hangUpOnClose } from "./data-channel.ts";
import { farEnd } from "./offer.testing.ts";
import { rtviProtocol as protocol } from "./rtvi-protocol.ts";

const BOT_READY = JSON.stringify({ label: "rtvi-ai", type: "bot-ready", data: { version: "2.1.0" } });
const CLOSE = { Connection: "close" };

async function listen(agent) {
  const onRequest = async ({ headers }, response, body) => {
    const peer = new Peer(systemClock, "127.0.0.1");
    onTestFinished(() => peer.close());
    peer.connection.onDataChannel.subscribe((channel) => {
      hangUpOnClose(peer, channel);
      channel.onMessage.subscribe((message) => {
        const { type, data } = JSON.parse(message);
        if (type === "client-ready") channel.send(BOT_READY);
        if (type === "send-text") peer.post({ type: "text", text: data.content });
      });
    });
    await peer.accept("offer", JSON.parse(body).sdp);
    agent.onCall({
      ...{ rung: "spoken", callId: headers["x-sidetone-call"], from: headers["x-sidetone-from"] },
      async answer() {
        response.writeHead(200, CLOSE).end(JSON.stringify({ sdp: await peer.describe("answer"), type: "answer" }));
        return peer.connected();
      },
      reject: () => peer.close().then(() => response.writeHead(503, CLOSE).end()),
    });
  };
  const { host, close } = await serve({ onRequest });
  return { settings: { url: `http://${host}/api/offer` }, close };
}

describe("rtvi, spoken", () => keepsTheContract({ protocol, rung: "spoken", listen }));

async function saidTooSoon() {
  const far = await farEnd();
  const caller = await dialWire(protocol, { url: far.url }, { clock: systemClock });
  onTestFinished(() => caller.wire.hangUp());
  await until(() => expect(far.messages).toMatchObject([{ type: "client-ready" }]));
  caller.wire.sendText("My order?");
  return { far, caller };
}

test("words wait for the bot to be ready, and ask for a spoken answer", async () => {
  const { far } = await saidTooSoon();
  far.channel.send(BOT_READY);
  await until(() => expect(far.messages).toHaveLength(2));
  expect(far.messages[1]).toMatchObject({
    type: "send-text",
    data: { content: "My order?", options: { audio_response: true } },
  });
});

test("a bot that is never ready is a fault of the set-up, and is sent no words", async () => {
  const { far, caller } = await saidTooSoon();
  expect(await caller.ended()).toMatchObject({ how: "unreachable", detail: expect.stringContaining("bot-ready") });
  expect(far.messages).toHaveLength(1);
});
