import { beforeAll, expect, test } from "vitest";
import { dial, listen, recordingTap } from "../../adapters/channels/sip/live.testing.ts";
import { systemNetwork } from "../../adapters/wire/sip/system-network.ts";
import { freeUdpPort, installPeers, runPack, scratchFolder, shareReceived, startPeer } from "./peers.testing.ts";
import { CALLEE, CALLER, SIPP_PACKAGES, shareEchoed, startSipp } from "./sipp.testing.ts";

beforeAll(() => installPeers(SIPP_PACKAGES));

const PACK = {
  name: "sipp",
  requirements: { leaves: { expect: "The caller hangs up", endedBy: "caller" } },
  scenarios: [{ id: "call", caller: { script: ["Where is my order, please?"] }, requires: ["leaves"] }],
};

test("a call to SIPp completes, and the caller's speech comes back from its echo in PCMU", async () => {
  const folder = await scratchFolder();
  const port = await freeUdpPort();
  const addresses = `-i 127.0.0.1 -p ${port} -bind_local -ci 127.0.0.1 -mi 127.0.0.1 -mp ${await freeUdpPort()}`;
  const sipp = await startPeer("sipp", `-sn uas -m 1 -rtp_echo -nostdin ${addresses}`.split(" "), {
    cwd: folder,
    port,
  });

  // An echo answers nothing, so the call is whole and the verdict is a failure.
  const { call, caller, heard } = await runPack(folder, PACK, `sip:echo@127.0.0.1:${port}`, 1);

  expect(call).toMatchObject({ verdict: "failed", cause: "agent", endedBy: "caller" });
  expect(shareReceived(caller, heard)).toBeGreaterThan(0.8);
  // SIPp exits with 0 only if the call followed its scenario to the end.
  expect(await sipp.exitCode, sipp.output).toBe(0);
});

/** Real sockets, which lose the first copy of each SIP message in either direction. */
function lossyNetwork() {
  const lost = new Set();
  const passes = (bytes) => {
    const text = Buffer.from(bytes).toString("latin1");
    const name = `${/^(?:SIP\/2\.0 \d+|[A-Z]+(?= sip:))/.exec(text)} ${/^CSeq: *(.*)/m.exec(text)?.[1]}`;
    return !text.includes("SIP/2.0") || lost.has(name) || !lost.add(name);
  };
  const bind = async (host, port) => {
    const socket = await systemNetwork.bind(host, port);
    const [send, listen] = [socket.send.bind(socket), socket.listen.bind(socket)];
    socket.send = (bytes, to) => passes(bytes) && send(bytes, to);
    socket.listen = (listener) => listen((bytes, from) => passes(bytes) && listener(bytes, from));
    return socket;
  };
  return { ...systemNetwork, bind, lost };
}

async function expectWholeCall(wire, sipp) {
  expect(await shareEchoed(wire)).toBeGreaterThan(0.8);
  await wire.hangUp();
  expect(await sipp.exitCode, sipp.output).toBe(0);
}

test("SIPp is called, though the first copy of every SIP message is lost", async () => {
  const sipp = await startSipp(CALLEE.answers);
  const network = lossyNetwork();
  await expectWholeCall(await dial({ uri: `sip:echo@${sipp.address}` }, { network }), sipp);
  expect([...network.lost]).toEqual(
    expect.arrayContaining(["INVITE 1 INVITE", "SIP/2.0 200 1 INVITE", "ACK 1 ACK", "BYE 2 BYE"]),
  );
});

test("SIPp's call is answered, though the first copy of every SIP message is lost", async () => {
  const network = lossyNetwork();
  const { port, answered } = await listen({ network });
  const sipp = await startSipp(CALLER, { calls: `127.0.0.1:${port}` });
  await expectWholeCall(await answered, sipp);
  expect([...network.lost]).toEqual(
    expect.arrayContaining(["INVITE 1 INVITE", "SIP/2.0 200 1 INVITE", "ACK 1 ACK", "BYE 1 BYE"]),
  );
});

test("SIPp is called over TCP", async () => {
  const sipp = await startSipp(CALLEE.answers.slice(0, -1), { transport: "tcp" });
  await expectWholeCall(await dial({ uri: `sip:echo@${sipp.address};transport=tcp` }), sipp);
});

test("SIPp's call over TCP is answered, and hung up on the same connection", async () => {
  const { port, answered } = await listen({ transport: "tcp" });
  const sipp = await startSipp(CALLER.slice(0, -1), { calls: `127.0.0.1:${port}`, transport: "tcp" });
  await expectWholeCall(await answered, sipp);
});

test("one SIPp redirects the call to another, which answers only after a PRACK for its early media", async () => {
  const callee = await startSipp(CALLEE.wantsPrack);
  const redirector = await startSipp(CALLEE.redirectsTo(`sip:moved@${callee.address}`));
  const tap = recordingTap();
  await expectWholeCall(await dial({ uri: `sip:echo@${redirector.address}` }, { tap }), callee);
  expect(await redirector.exitCode, redirector.output).toBe(0);
  expect(tap.ladder).toEqual(expect.arrayContaining(["received 302 Moved Temporarily (INVITE)", "sent PRACK"]));
});
