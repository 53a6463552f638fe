import { readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ACCOUNT, KAMAILIO_PACKAGES, logs, startKamailio } from "../interop/kamailio.testing.ts";
import { installPeers, runPack, scratchFolder, shareReceived } from "../interop/peers.testing.ts";
import { briefly, CALLEE, SIPP_PACKAGES, startSipp } from "../interop/sipp.testing.ts";

beforeAll(() => installPeers([...KAMAILIO_PACKAGES, ...SIPP_PACKAGES]));

test("the command registers and calls over TLS from an agent file, and keeps no secret", async () => {
  const sipp = await startSipp(briefly(CALLEE.answers));
  const kamailio = await startKamailio({ callee: sipp.address, auth: "SHA-256" });
  const folder = dirname(kamailio.certificates.ca);
  const sip = {
    uri: kamailio.uri("echo", "tls"),
    register: kamailio.uri("rig", "tls"),
    password: ACCOUNT.password,
    tls: { ca: "authority.pem" },
    headers: { "X-Pin": "pin-90210" },
  };
  await writeFile(join(folder, "agent.json"), JSON.stringify({ name: "trunk", channels: { sip } }));
  const pack = {
    name: "kamailio",
    requirements: { leaves: { expect: "The caller hangs up", endedBy: "caller" } },
    scenarios: [{ id: "call", caller: { script: ["Where is my order, please?"] }, requires: ["leaves"] }],
  };
  const output = await scratchFolder();

  // An echo answers nothing, so the call is whole and the verdict is a failure.
  const { call, caller, heard } = await runPack(output, pack, join(folder, "agent.json"), 1);

  expect(call.endedBy).toBe("caller");
  expect(shareReceived(caller, heard)).toBeGreaterThan(0.8);
  await logs(kamailio, "bound rig for 0");
  for (const entry of await readdir(output, { recursive: true, withFileTypes: true })) {
    const kept = entry.isFile() ? await readFile(join(entry.parentPath, entry.name), "latin1") : "";
    expect(kept, entry.name).not.toMatch(/open-sesame|pin-90210|response=\\?"[\da-f]{32}/);
  }
});
