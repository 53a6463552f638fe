import { execFileSync } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { dialOffer, keptTap, until } from "../../adapters/channels/offer/offer.testing.ts";
import { candidatesIn } from "../../adapters/wire/ice/description.ts";
import { chromiumAgent, hearEachOther } from "./chromium.testing.ts";
import { freeUdpPort, installPeers, runPack, scratchFolder, startPeer } from "./peers.testing.ts";

beforeAll(() => installPeers(["coturn", "openssl"]));

const PASSWORD = "hush-relay-7";

async function startCoturn() {
  const folder = await scratchFolder();
  const [port, tlsPort] = [await freeUdpPort(), await freeUdpPort()];
  const certify = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=relay";
  execFileSync("openssl", `${certify} -addext subjectAltName=IP:127.0.0.1`.split(" "), {
    cwd: folder,
    stdio: "ignore",
  });
  const flags = [
    `-n -v --listening-ip=127.0.0.1 --relay-ip=127.0.0.1 --listening-port=${port} --tls-listening-port=${tlsPort}`,
    `--lt-cred-mech --realm=rig.test --user=ann:${PASSWORD} --allow-loopback-peers --no-cli --no-dtls`,
    `--cert=${folder}/cert.pem --pkey=${folder}/key.pem --log-file=stdout --pidfile=pid --userdb=${folder}/users`,
  ];
  const coturn = await startPeer("turnserver", flags.join(" ").split(" "), { cwd: folder, port });
  const urls = {
    STUN: `stun:127.0.0.1:${port}`,
    UDP: `turn:127.0.0.1:${port}`,
    TCP: `turn:127.0.0.1:${port}?transport=tcp`,
    TLS: `turns:127.0.0.1:${tlsPort}`,
  };
  const relayed = (over, credential = PASSWORD) => ({
    iceServers: [{ urls: [urls[over]], username: "ann", credential }],
    relayOnly: true,
  });
  const stop = async () => {
    process.kill(Number(await readFile(join(folder, "pid"), "utf8")), "SIGKILL");
    await coturn.exitCode;
  };
  return { coturn, folder, urls, relayed, stop };
}

const timelineOf = (caller) => caller.of("signal").map(({ summary }) => summary);

test.each([
  ["UDP", false],
  ["TCP", true],
])("coturn over %s is the only path to Chromium, and there is no call without it", async (over, trickle) => {
  const [{ relayed, stop }, { page, url, bodies, stats }, seen] = [
    await startCoturn(),
    await chromiumAgent(),
    keptTap(),
  ];
  const settings = { url, trickle, ...relayed(over) };
  const caller = await dialOffer(settings, { tap: seen });
  await hearEachOther(caller, page);

  const offered = trickle ? bodies[1].candidates.map(({ candidate }) => candidate) : candidatesIn(bodies[0].sdp);
  expect(new Set(offered.join().match(/typ \w+/g))).toEqual(new Set(["typ relay"]));
  const known = (await stats()).filter(({ type }) => type === "remote-candidate");
  expect(known).toMatchObject([{ candidateType: "relay", port: seen.packets[0].local.port }]);
  expect(timelineOf(caller)).toContainEqual(expect.stringContaining("through our TURN relay"));

  await stop();
  await page.waitForFunction("heardHertz() === 0");
  await expect(dialOffer({ ...settings, trickle: false })).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(new RegExp(`^TURN at .* over ${over} failed: nothing listens there`)),
  });
});

test("a wrong password and an unknown certificate are named, and no offer is made", async () => {
  const [{ relayed }, { url, bodies }] = [await startCoturn(), await chromiumAgent()];
  for (const [settings, words] of [
    [relayed("UDP", "wrong"), "over UDP failed: it refused the credentials (401)"],
    [relayed("TCP", "wrong"), "over TCP failed: it refused the credentials (401)"],
    [relayed("TLS"), "over TLS failed: the TLS handshake gave DEPTH_ZERO_SELF_SIGNED_CERT"],
  ]) {
    const failure = { code: "unreachable", message: expect.stringContaining(words) };
    await expect(dialOffer({ url, ...settings })).rejects.toMatchObject(failure);
  }
  expect(bodies).toEqual([]);
});

test("STUN says how this machine is seen, and a relay is given back at the hang-up", async () => {
  const [{ coturn, urls, relayed }, { url }] = [await startCoturn(), await chromiumAgent()];
  const caller = await dialOffer({ url, iceServers: [{ urls: [urls.STUN] }, ...relayed("UDP").iceServers] });
  expect(timelineOf(caller)).toContainEqual(expect.stringMatching(/^STUN at .* is seen as 127\.0\.0\.1/));
  await caller.wire.hangUp();
  await until(() => /refreshed.*lifetime=0/.test(coturn.output));
});

test("a run through coturn over TLS hears Chromium, and keeps no password", async () => {
  const [{ folder, relayed }, { url }, out] = [await startCoturn(), await chromiumAgent(), await scratchFolder()];
  vi.stubEnv("NODE_EXTRA_CA_CERTS", join(folder, "cert.pem"));
  onTestFinished(() => vi.unstubAllEnvs());
  const agent = join(folder, "agent.json");
  await writeFile(agent, JSON.stringify({ name: "page", channels: { webrtc: { url, ...relayed("TLS") } } }));
  const pack = {
    name: "relay",
    limits: { callLength: "3s" },
    requirements: { leaves: { expect: "The caller hangs up", endedBy: "caller" } },
    scenarios: [{ id: "call", caller: { script: ["Hello."] }, requires: ["leaves"] }],
  };
  // A tone is no conversation, so the verdict is a failure.
  const { heard } = await runPack(out, pack, agent, 1);

  expect(heard.filter((sample) => Math.abs(sample) > 5000).length).toBeGreaterThan(8000);
  const files = (await readdir(out, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const kept = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), "latin1")));
  expect(kept.join()).toContain("through our TURN relay");
  expect(kept.join()).not.toContain(PASSWORD);
});
