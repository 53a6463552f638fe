import { randomInt } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { makeCertificates } from "../../adapters/wire/sip/certificates.testing.ts";
import { freeUdpPort, scratchFolder, startPeer } from "./peers.testing.ts";

export const KAMAILIO_PACKAGES = [
  "kamailio",
  "kamailio-tls-modules",
  "kamailio-websocket-modules",
  "rtpengine-daemon",
  "openssl",
];
export const ACCOUNT = { username: "rig", password: "open-sesame-4711" };

const MEDIA = {
  plain: "replace-origin RTP/AVP ICE=remove DTLS=off SDES-off rtcp-mux-demux",
  srtp: "replace-origin RTP/SAVP ICE=remove DTLS=off",
  web: "replace-origin UDP/TLS/RTP/SAVPF ICE=force DTLS=passive SDES-off rtcp-mux-offer generate-mid",
};

/** Below the ports that the rig or the system chooses from. */
let nextPort = 10_000 + randomInt(3000);

/**
 * Runs Kamailio on 127.0.0.1 until the test ends. It calls whoever has registered as the called user, or else `callee`.
 *
 * - `callee`: "127.0.0.1:PORT", over UDP unless ";transport=tcp" follows.
 * - `auth`: "MD5", "SHA-256" or false. Any user with `ACCOUNT.password` is admitted, and anyone at `ports.inside`.
 * - `challengeInDialog`: the caller's re-INVITE and BYE are challenged too.
 * - `clientCertificates`: TLS callers must show `certificates.client`.
 * - `rtpengine`: "plain" relays the audio, and "srtp" encrypts the caller's side. Either turns a WebSocket caller's
 *   WebRTC into plain RTP. `mediaAddress` is the address that it uses.
 * - `blocksKeys`: rtpengine forwards no key packets.
 */
export async function startKamailio({
  callee = "",
  auth = "MD5",
  challengeInDialog = false,
  clientCertificates = false,
  rtpengine = "",
  mediaAddress = "127.0.0.1",
  blocksKeys = false,
  longestBindingSeconds = 3600,
} = {}) {
  const folder = await scratchFolder();
  const certificates = makeCertificates(folder);
  const [sip, tls, inside] = [nextPort++, nextPort++, nextPort++];
  const relay = rtpengine ? await startRtpengine(folder, mediaAddress) : undefined;
  const switches = {
    CERT_FILE: certificates.server.cert,
    KEY_FILE: certificates.server.key,
    CLIENT_CA_FILE: clientCertificates && certificates.ca,
    ALGORITHM: auth || "MD5",
    PASSWORD: auth && ACCOUNT.password,
    CHALLENGE_IN_DIALOG: challengeInDialog && 1,
    CALLEE: callee,
    INSIDE_PORT: inside,
    LONGEST_BINDING: longestBindingSeconds,
    RELAY_SOCKET: relay && `udp:127.0.0.1:${relay.port}`,
    CALLER_MEDIA: MEDIA[rtpengine],
    BLOCKS_KEYS: blocksKeys && 1,
    PLAIN_MEDIA: MEDIA.plain,
    WEB_MEDIA: MEDIA.web,
  };
  const lines = [
    ...Object.entries(switches).flatMap(([name, value]) => (value ? `#!define ${name} ${JSON.stringify(value)}` : [])),
    ...[`udp:${sip}`, `tcp:${sip}`, `tls:${tls}`, `udp:${inside}`].map(
      (at) => `listen=${at.replace(":", ":127.0.0.1:")}`,
    ),
    await readFile(join(import.meta.dirname, "kamailio.cfg"), "utf8"),
  ];
  const config = join(folder, "kamailio.cfg");
  await writeFile(config, lines.join("\n"));
  const args = ["-f", config, "-DD", "-E", "-Y", folder, "-w", folder];
  const peer = await startPeer("kamailio", args, { cwd: folder, port: tls, transport: "tcp", forks: true });
  const uris = {
    udp: (user) => `sip:${user}@127.0.0.1:${sip}`,
    tcp: (user) => `sip:${user}@127.0.0.1:${sip};transport=tcp`,
    tls: (user) => `sip:${user}@127.0.0.1:${tls};transport=tls`,
  };
  return {
    ports: { udp: sip, tcp: sip, tls, inside },
    uri: (user, transport = "udp") => uris[transport](user),
    webSocketUrl: `ws://127.0.0.1:${sip}`,
    secureWebSocketUrl: `wss://127.0.0.1:${tls}`,
    certificates,
    /** Has "took INVITE over tcp", "admitted BYE from rig" and "bound rig for 300". */
    log: () => peer.output,
    relayLog: () => relay?.peer.output ?? "",
  };
}

async function startRtpengine(folder, address) {
  const port = await freeUdpPort();
  const first = nextPort + (nextPort % 2);
  nextPort += 200;
  const args = [
    ...["--config-file=none", "--table=-1", "--foreground", "--log-stderr", "--num-threads=2", "--delete-delay=0"],
    ...[`--interface=${address}`, `--listen-ng=127.0.0.1:${port}`, `--port-min=${first}`, `--port-max=${first + 197}`],
  ];
  return { port, peer: await startPeer("rtpengine", args, { cwd: folder, port }) };
}

export const logs = (kamailio, text) => vi.waitFor(() => expect(kamailio.log()).toContain(text), { timeout: 30_000 });
