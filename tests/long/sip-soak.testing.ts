import { systemClock } from "../../adapters/clock/system-clock.ts";
import { writeRtp } from "../../adapters/wire/rtp/packet.ts";
import { hostPort } from "../../adapters/wire/sip/network.ts";
import { systemNetwork } from "../../adapters/wire/sip/system-network.ts";
import { seededRandom } from "../../rig/model/random.ts";

export const HOST = "127.0.0.1";
const KEPT_MESSAGES = 500;

/** Real time, which knows its timers, and can skip the half minute for which SIP remembers a request. */
export function skippingClock() {
  const timers = new Set();
  let aheadMs = 0;
  const arm = (timer) => {
    timer.cancel = systemClock.at(timer.atMs - aheadMs, () => timers.delete(timer) && timer.action());
  };
  return {
    timers,
    nowMs: () => systemClock.nowMs() + aheadMs,
    at(atMs, action) {
      const timer = { atMs, action };
      timers.add(timer);
      arm(timer);
      return () => timers.delete(timer) && timer.cancel();
    },
    skip(ms) {
      aheadMs += ms;
      for (const timer of timers) {
        timer.cancel();
        arm(timer);
      }
    },
  };
}

/** Real sockets that can reach only each other, since a damaged message may name any address. */
export function fencedNetwork() {
  const [sockets, servers, sent] = [new Map(), new Map(), { sip: [], media: [] }];
  const keep = (bytes, to) => {
    const kept = bytes[0] < 128 ? sent.sip : sent.media;
    kept.push({ bytes: Buffer.from(bytes), to });
    if (kept.length > KEPT_MESSAGES) kept.shift();
  };
  const bind = async (host, port, onSend = keep) => {
    const socket = await systemNetwork.bind(host, port);
    const key = hostPort(socket.local);
    sockets.set(key, socket);
    return {
      local: socket.local,
      listen: (listener) => socket.listen(listener),
      watch: (peer, onRefused) => socket.watch(peer, onRefused),
      send(bytes, to) {
        onSend(bytes, to);
        if (sockets.has(hostPort(to))) socket.send(bytes, to);
      },
      close() {
        if (sockets.get(key) === socket) sockets.delete(key);
        return socket.close();
      },
    };
  };
  return {
    sockets,
    servers,
    sent,
    bind,
    resolve: async (host) => (host === HOST ? host : Promise.reject(new Error("outside the fence"))),
    addressFacing: async () => HOST,
    connect: async (to, ...rest) =>
      servers.has(hostPort(to)) ? systemNetwork.connect(to, ...rest) : Promise.reject(new Error("outside the fence")),
    async serve(...options) {
      const server = await systemNetwork.serve(...options);
      servers.set(hostPort(server.local), server);
      const close = () => {
        servers.delete(hostPort(server.local));
        return server.close();
      };
      return { local: server.local, close };
    },
  };
}

/** Throws copies of what the calls have sent, whole and damaged, at whichever of the network's sockets are open. */
export async function startBarrage(network) {
  const random = seededRandom(1);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const noise = (length) => Buffer.from(Array.from({ length }, () => below(256)));
  const [neighbour, stranger] = await Promise.all(
    [HOST, "127.0.0.2"].map((host) => network.bind(host, undefined, () => {})),
  );

  const DAMAGE = [
    (text) => text,
    (text) => text.slice(0, below(text.length)),
    (text) => text.replace(/./g, (char) => (random() < 0.01 ? String.fromCharCode(below(256)) : char)),
    (text) => text.replace(/.*\r\n/g, (line) => pick(["", line + line, ...Array(10).fill(line)])),
    (text) => text.replace(/\d+/g, (digits) => (random() < 0.1 ? pick(["0", "-1", "9".repeat(30)]) : digits)),
    (text) => text.replace("\r\n", `\r\nX-Padding: ${"<;,".repeat(pick([1000, 8000]))}\r\n`),
  ];
  /** It belongs to no call. Half of the time only its SDP is damaged, and it is sent with the right length. */
  const strayFrom = (bytes) => {
    const text = bytes.toString("latin1").replace(/^(Call-ID|X-Sidetone-Call): .*/gm, `$1: stray-${below(1e9)}`);
    const [head, body] = text.split("\r\n\r\n");
    const sdp = pick(DAMAGE)(body);
    const whole = `${head.replace(/Content-Length: \d+/, `Content-Length: ${sdp.length}`)}\r\n\r\n${sdp}`;
    return Buffer.from(random() < 0.5 ? whole : pick(DAMAGE)(text), "latin1");
  };
  const overStream = async (bytes) => {
    const { local } = pick([...network.servers.values()]);
    const stream = await network.connect(local, { host: HOST, port: 0 }, AbortSignal.timeout(30_000));
    stream.listen(
      () => {},
      () => {},
    );
    stream.send(bytes);
    await stream.close();
  };

  const thrown = { datagrams: 0, streams: 0 };
  const streams = [];
  const volley = () => {
    const [sip, media] = [pick(network.sent.sip), pick(network.sent.media)];
    if (!sip || !media) return;
    const anywhere = () => pick([...network.sockets.values()]).local;
    const [stream, ssrc] = [anywhere(), below(2 ** 32)];
    const packet = (sequence) =>
      writeRtp({ payloadType: 0, ssrc, sequence, timestamp: 160 * sequence, marker: false, payload: noise(160) });
    const shots = [
      [neighbour, sip.bytes, sip.to],
      [neighbour, sip.bytes.includes("INVITE sip") ? strayFrom(sip.bytes) : sip.bytes, anywhere()],
      [neighbour, strayFrom(sip.bytes), sip.to],
      [neighbour, media.bytes, anywhere()],
      [neighbour, media.bytes.subarray(0, below(20)), media.to],
      [neighbour, noise(pick([0, 1, 12, 200, 5000])), anywhere()],
      ...[1, 2, 3, 4].map((sequence) => [stranger, packet(sequence), stream]),
    ];
    for (const [socket, bytes, to] of shots) socket.send(bytes, to);
    thrown.datagrams += shots.length;
    if (random() < 0.1) thrown.streams = streams.push(overStream(strayFrom(sip.bytes)));
  };
  const timer = setInterval(volley, 5);
  return async () => {
    clearInterval(timer);
    await Promise.all([...streams, neighbour.close(), stranger.close()]);
    return thrown;
  };
}
