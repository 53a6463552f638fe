import { createSocket } from "node:dgram";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock as clock } from "../../clock/system-clock.ts";
import { udpNetwork } from "../../wire/sip/udp-network.ts";
import { listenForSip } from "./answer.ts";
import { dialSip } from "./dial.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const dial = (settings, callId = "c") =>
  dialSip({ rung: "sip", settings, callId, from: "1" }, { clock, signal: new AbortController().signal });

/** An agent that sends back each frame that it hears. */
async function startEcho(host) {
  const listener = await listenForSip({ host, port: 0, clock }, async (call) => {
    const wire = await call.answer();
    let index = 0;
    wire.listen(
      ({ type, packet, decoder }) => type === "packet" && wire.pack(decoder.decode(packet.payload), index++)(),
    );
  });
  onTestFinished(() => listener.close());
  return listener.port;
}

async function expectEcho(settings, level) {
  const wire = await dial(settings);
  const heard = new Set();
  wire.listen(({ type, packet, decoder }) => type === "packet" && heard.add(decoder.decode(packet.payload)[0]));
  let index = 0;
  await eventually(() => {
    wire.pack(new Int16Array(160).fill(level), index++)();
    expect([...heard]).toEqual([level]);
  });
  await wire.hangUp();
}

test("twenty calls at once to a host name each hear only themselves", async () => {
  const uri = `sip:echo@localhost:${await startEcho("127.0.0.1")}`;
  // A-law carries these levels exactly.
  await Promise.all(Array.from({ length: 20 }, (_, call) => expectEcho({ uri, codecs: ["PCMA"] }, 8 + 16 * call)));
});

test("a call works over IPv6", async () => {
  await expectEcho({ uri: `sip:echo@[::1]:${await startEcho("::1")}` }, 8);
});

test("a closed port is found out by ICMP", async () => {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  const { port } = socket.address();
  await once(socket.close(), "close");
  await expect(dial({ uri: `sip:127.0.0.1:${port}` })).rejects.toThrow("Nothing listens for SIP");
});

test("a socket keeps its port after a watch, and hears other addresses again", async () => {
  const [socket, peer, other] = await Promise.all([1, 2, 3].map(() => udpNetwork.bind("127.0.0.1")));
  onTestFinished(() => Promise.all([socket.close(), other.close()]));
  const [refused, received] = [vi.fn(), vi.fn()];
  socket.listen(received);
  await peer.close();
  const stop = socket.watch(peer.local, refused);
  await eventually(() => {
    socket.send(Buffer.of(1), peer.local);
    expect(refused.mock.calls.length).toBeGreaterThan(2);
  });
  stop();
  other.send(Buffer.of(2), socket.local);
  await eventually(() => expect(received).toHaveBeenCalledWith(Buffer.of(2), other.local));
});

test("a local address that this machine lacks is a fault of the setup", async () => {
  const uri = `sip:127.0.0.1:${await startEcho("127.0.0.1")}`;
  await expect(dial({ uri, localAddress: "192.0.2.200" })).rejects.toMatchObject({
    code: "unreachable",
    hint: expect.stringContaining("localAddress"),
  });
});
