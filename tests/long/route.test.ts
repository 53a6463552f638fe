import { beforeAll, expect, test, vi } from "vitest";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "../interop/kamailio.testing.ts";
import { installPeers } from "../interop/peers.testing.ts";
import { project, troubles } from "../sidetone.testing.ts";

beforeAll(() => installPeers(KAMAILIO_PACKAGES));

test("the route through Kamailio and rtpengine is measured against `sidetone answer`, which registers behind them", async () => {
  const kamailio = await startKamailio({ rtpengine: "srtp" });
  const trunk = { uri: kamailio.uri("test", "tls"), ...ACCOUNT, tls: { ca: kamailio.certificates.ca }, srtp: true };
  const { start, run } = project({ "agent.yaml": { name: "route", channels: { sip: trunk } } });
  const farEnd = start(["answer", "--listen", "0", "--register", kamailio.uri("test")], {
    SIDETONE_SIP_PASSWORD: ACCOUNT.password,
  });
  await vi.waitFor(() => expect(farEnd.output.stderr).toContain("registered"), { timeout: 60_000 });

  const { code, report, stdout } = await run("route");
  farEnd.child.kill("SIGINT");
  const answered = await farEnd.done;

  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
  expect(report.run.measures[0]).toMatchObject({
    routeDelayMs: { count: 3 },
    intelligibility: { count: 3 },
    intelligibilityBack: { count: 5 },
    keysReadBack: { count: 2, of: 2 },
  });
  expect(stdout).toMatch(/Route delay[\s\S]*Intelligibility/);
  expect(answered.stdout).toContain("keys 1234567789*0#");
  expect(answered.stdout + answered.stderr).not.toContain(ACCOUNT.password);
});
