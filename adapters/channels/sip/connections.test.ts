import { createSocket } from "node:dgram";
import dns from "node:dns";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { makeCertificates } from "../../wire/sip/certificates.testing.ts";
import { Connection } from "../../wire/sip/stream-transports.ts";
import { dial, endingOf, failureOf, listen, recordingTap } from "./live.testing.ts";

const folder = mkdtempSync(join(tmpdir(), "sidetone-tls-"));
afterAll(() => rmSync(folder, { recursive: true }));
const { ca, server, client } = makeCertificates(folder);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

async function serveTcp(onSocket) {
  const sockets = [];
  const tcp = net.createServer((socket) => {
    sockets.push(socket.on("error", () => {}));
    onSocket(socket);
  });
  await once(tcp.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.map((socket) => socket.destroy());
  const stop = () => void (tcp.close() && cut());
  onTestFinished(stop);
  const { port } = tcp.address();
  return { port, uri: `sip:a@127.0.0.1:${port};transport=tcp`, sockets, cut, stop };
}

function relayTo(port) {
  return serveTcp((socket) => {
    const onward = net.connect(port, "127.0.0.1").on("error", () => {});
    socket
      .on("close", () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  });
}

/** Answers every question with these SRV records, as [priority, port], all on localhost. */
async function serveDns(records) {
  const socket = createSocket("udp4");
  const questions = [];
  const words = (...values) => Buffer.from(values.flatMap((value) => [value >> 8, value & 0xff]));
  const target = Buffer.from("\x09localhost\0");
  socket.on("message", (query, from) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    questions.push(
      question
        .toString("latin1", 1, question.length - 5)
        .replace(/\p{Cc}/gu, ".")
        .toLowerCase(),
    );
    const head = words(query.readUInt16BE(0), 0x8180, 1, records.length, 0, 0);
    const answers = records.flatMap(([priority, port]) => [
      words(0xc00c, 33, 1, 0, 0, 6 + target.length, priority, 1, port),
      target,
    ]);
    socket.send(Buffer.concat([head, question, ...answers]), from.port, from.address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const before = dns.getServers();
  dns.setServers([`127.0.0.1:${socket.address().port}`]);
  onTestFinished(() => {
    dns.setServers(before);
    socket.close();
  });
  return questions;
}

test("a sips: call follows SRV past a dead server, checks the domain's certificate, and shows its own", async () => {
  const dead = await serveTcp((socket) => socket.destroy());
  const callee = await listen({ transport: "tls", tls: { ...server, ca } });
  const questions = await serveDns([
    [20, callee.port],
    [10, dead.port],
  ]);
  const tap = recordingTap();
  const wire = await dial({ uri: "sips:a@sidetone.test", tls: { ca, ...client } }, { tap });
  await (await callee.answered).hangUp();

  expect(await endingOf(wire)).toMatchObject({ how: "hung-up" });
  expect([questions, dead.sockets.length]).toEqual([["_sips._tcp.sidetone.test"], 1]);
  expect(tap.packets[0]).toMatchObject({ remote: { host: "127.0.0.1", port: callee.port } });
  expect(tap.packets[0].text).toMatch(/Via: SIP\/2.0\/TLS .*Contact: <sips:/s);
  expect(tap.ladder.slice(-2)).toEqual(["received BYE", "sent 200 OK (BYE)"]);
});

test("a certificate for the server that SRV names does not do for another domain", async () => {
  await serveDns([[10, (await listen({ transport: "tls", tls: server })).port]]);
  expect((await failureOf({ uri: "sips:a@other.test", tls: { ca } })).text).toContain("for another name");
});

test("each fault of TLS names its cure", async () => {
  const uri = `sips:a@127.0.0.1:${(await listen({ transport: "tls", tls: { ...server, ca } })).port}`;
  const plain = await serveTcp((socket) => socket.end("SIP/2.0 400 Bad Request\r\n\r\n"));
  const cases = [
    [{ uri }, /not trusted.*tls\.ca/],
    [{ uri, tls: { ca } }, /tls\.cert and tls\.key/],
    [{ uri, tls: { ca: join(folder, "none.pem") } }, /tls\.ca is not a usable PEM file \(ENOENT\)/],
    [{ uri, tls: { ca: server.key } }, /tls\.ca is not a usable PEM file/],
    [{ uri, tls: { ca, cert: client.cert, key: server.key } }, /tls\.key is not a usable PEM file/],
    [{ uri: `sips:a@127.0.0.1:${plain.port}` }, /TLS handshake.*port for TLS/],
  ];
  for (const [settings, text] of cases) expect((await failureOf(settings)).text).toMatch(text);
  await expect(listen({ transport: "tls" })).rejects.toThrow("tls.cert and tls.key are not set");
});

test.each([
  ["closes", (socket) => socket.once("data", () => socket.end()), /TCP connection.*closed before the INVITE/],
  ["floods", (socket) => socket.write("a".repeat(100_000)), /a message was over 16 KiB/],
])("a server that %s is named as the fault", async (_, onSocket, text) => {
  const { uri } = await serveTcp(onSocket);
  expect(await failureOf({ uri })).toEqual({ code: "unreachable", text: expect.stringMatching(text) });
});

test("a closed TCP port is named as the fault", async () => {
  const { uri, stop } = await serveTcp(() => {});
  stop();
  expect((await failureOf({ uri })).text).toMatch(/TCP connection.*ECONNREFUSED.*listen on TCP/);
});

test("a connection that breaks in mid-call is made again from its port, and both ends go on with it", async () => {
  const callee = await listen({ transport: "tcp" });
  const relay = await relayTo(callee.port);
  const wire = await dial({ uri: relay.uri });
  const answered = await callee.answered;
  const { remotePort } = relay.sockets[0];
  relay.cut();
  await eventually(() => expect(relay.sockets[1].remotePort).toBe(remotePort));

  expect(await wire.change({ kind: "hold", direction: "sendonly" })).toMatchObject({ accepted: true });
  await answered.hangUp();
  expect(await endingOf(wire)).toMatchObject({ how: "hung-up" });
});

test("a call whose connection cannot be made again is lost", async () => {
  const relay = await relayTo((await listen({ transport: "tcp" })).port);
  const wire = await dial({ uri: relay.uri });
  relay.stop();
  expect(await endingOf(wire)).toMatchObject({ how: "lost", detail: expect.stringContaining("TCP connection") });
});

test("a listener answers a ping, and drops a connection that breaks the limits without harm to a call", async () => {
  const callee = await listen({ transport: "tcp" });
  const wire = await dial({ uri: `sip:a@127.0.0.1:${callee.port};transport=tcp` });
  const rogue = net.connect(callee.port, "127.0.0.1");
  rogue.write("\r\n\r\n");
  expect(String(await once(rogue, "data"))).toBe("\r\n");
  rogue.write("INVITE sip:a SIP/2.0\r\nl: 999999\r\n\r\n");
  await once(rogue, "close");
  await (await callee.answered).hangUp();
  expect(await endingOf(wire)).toMatchObject({ how: "hung-up" });
});

test("an idle connection is pinged until it is closed", async () => {
  const clock = new VirtualClock();
  const sent = [];
  const stream = { send: (bytes) => sent.push(String(bytes)), listen() {}, close: async () => {} };
  const connection = new Connection({ protocol: "TCP", clock, stream });
  await clock.advance(60_000);
  await connection.close();
  await clock.advance(60_000);
  expect(sent).toEqual(["\r\n\r\n", "\r\n\r\n"]);
});
