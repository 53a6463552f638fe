import { beforeAll, expect, test } from "vitest";
import { freeUdpPort, installPeers, runPack, scratchFolder, shareReceived, startPeer } from "./peers.testing.ts";

beforeAll(() => installPeers(["sip-tester"]));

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
