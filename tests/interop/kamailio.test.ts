import { beforeAll, expect, test, vi } from "vitest";
import { dial, endingOf, failureOf, listen, recordingTap } from "../../adapters/channels/sip/live.testing.ts";
import { pingSip } from "../../adapters/channels/sip/ping.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { makeCertificates } from "../../adapters/wire/sip/certificates.testing.ts";
import { systemNetwork } from "../../adapters/wire/sip/system-network.ts";
import { ACCOUNT, KAMAILIO_PACKAGES, logs, startKamailio } from "./kamailio.testing.ts";
import { installPeers, scratchFolder } from "./peers.testing.ts";
import { briefly, CALLEE, CALLER, SIPP_PACKAGES, shareEchoed, startSipp } from "./sipp.testing.ts";

beforeAll(() => installPeers([...KAMAILIO_PACKAGES, ...SIPP_PACKAGES]));

const TRANSPORTS = ["udp", "tcp", "tls"];
const account = (kamailio, transport) => ({
  ...ACCOUNT,
  ...(transport === "tls" && { tls: { ca: kamailio.certificates.ca } }),
});

test.each(TRANSPORTS.flatMap((transport) => ["MD5", "SHA-256"].map((auth) => [transport, auth])))(
  "over %s, Kamailio challenges the INVITE, the re-INVITE and the BYE with %s, and SIPp behind it sends the audio back",
  async (transport, auth) => {
    const sipp = await startSipp(briefly(CALLEE.takesReinvite));
    const kamailio = await startKamailio({ callee: sipp.address, auth, challengeInDialog: true });
    const tap = recordingTap();
    const wire = await dial({ uri: kamailio.uri("echo", transport), ...account(kamailio, transport) }, { tap });

    expect(await wire.change({ kind: "move-port" })).toMatchObject({ accepted: true });
    expect(await shareEchoed(wire)).toBeGreaterThan(0.8);
    await wire.hangUp();

    expect(await sipp.exitCode, sipp.output).toBe(0);
    await logs(kamailio, `took BYE over ${transport}`);
    await logs(kamailio, "admitted BYE from rig");
    expect([tap.ladder[0], tap.ladder.at(-1)]).toEqual(["sent INVITE", "received 200 OK (BYE)"]);
    expect(tap.packets.find(({ text }) => text.includes("Proxy-Authorization")).text).toContain(`algorithm=${auth}`);
  },
);

test.each(TRANSPORTS)(
  "over %s, the callee's BYE comes back through Kamailio as an outbound proxy",
  async (transport) => {
    const callee = await listen();
    const kamailio = await startKamailio({ callee: `127.0.0.1:${callee.port}` });
    const proxy = kamailio.uri("proxy", transport).replace("proxy@", "");
    const wire = await dial({ uri: "sip:orders@sidetone.test", proxy, ...account(kamailio, transport) });
    await (await callee.answered).hangUp();
    expect(await endingOf(wire)).toMatchObject({ how: "hung-up" });
    expect(callee.tap.ladder.at(-1)).toBe("received 200 OK (BYE)");
  },
);

test.each(TRANSPORTS)(
  "registered over %s, the rig refreshes, takes SIPp's call, and unregisters",
  async (transport) => {
    const kamailio = await startKamailio({ auth: "SHA-256", longestBindingSeconds: 4 });
    const listener = await listen({ register: kamailio.uri("rig", transport), ...account(kamailio, transport) });
    await vi.waitFor(() => expect(kamailio.log().split("bound rig for 300").length).toBeGreaterThan(2), 30_000);

    const sipp = await startSipp(briefly(CALLER), { calls: `127.0.0.1:${kamailio.ports.inside}` });
    expect(await shareEchoed(await listener.answered)).toBeGreaterThan(0.8);
    await listener.close();

    expect(await sipp.exitCode, sipp.output).toBe(0);
    await logs(kamailio, "bound rig for 0");
  },
);

test.each(["tcp", "tls"])("Kamailio brings SIPp's call to a rig that listens on %s", async (transport) => {
  const { server } = makeCertificates(await scratchFolder());
  const { port, answered } = await listen({ transport, tls: server });
  const kamailio = await startKamailio({ callee: `127.0.0.1:${port};transport=${transport}` });
  const sipp = await startSipp(briefly(CALLER), { calls: `127.0.0.1:${kamailio.ports.inside}` });
  const wire = await answered;
  expect(await shareEchoed(wire)).toBeGreaterThan(0.8);
  await wire.hangUp();
  expect(await sipp.exitCode, sipp.output).toBe(0);
});

test("a wrong password, an untrusted certificate and a wrong port each name their step and their cure", async () => {
  const kamailio = await startKamailio({ clientCertificates: true });
  const { ca, client } = kamailio.certificates;
  const [udp, tls] = [kamailio.uri("nobody"), kamailio.uri("nobody", "tls")];
  const wrong = { ...ACCOUNT, password: "guess" };
  const cases = [
    [{ uri: udp }, /Authentication failed.*407.*no password.*username and a password/],
    [{ uri: udp, ...wrong }, /Authentication failed.*INVITE.*refused the credentials.*username and password/],
    [{ uri: udp, register: kamailio.uri("rig"), ...wrong }, /Authentication failed.*REGISTER with 401/],
    [{ uri: tls }, /TLS handshake.*not trusted.*tls\.ca/],
    [{ uri: tls, tls: { ca, ...client, serverName: "other.test" } }, /TLS handshake.*another name.*tls\.serverName/],
    [{ uri: tls, tls: { ca } }, /TLS.*tls\.cert and tls\.key/],
    [{ uri: tls.replace("=tls", "=tcp") }, /TCP connection.*closed before the INVITE.*plain TCP/],
    [{ uri: tls, tls: { ca, ...client }, ...ACCOUNT }, /INVITE with 404.*channel's uri/],
  ];
  for (const [settings, text] of cases) {
    expect(await failureOf(settings)).toEqual({ code: "unreachable", text: expect.stringMatching(text) });
  }
});

test("the doctor's ping is answered on each transport", async () => {
  const kamailio = await startKamailio();
  const ping = (transport) =>
    pingSip(systemNetwork, { uri: kamailio.uri("a", transport), ...account(kamailio, transport) }, systemClock, 30_000);
  expect(await Promise.all(TRANSPORTS.map(ping))).toEqual([200, 200, 200]);
});
