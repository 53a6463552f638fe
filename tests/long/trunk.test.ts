import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "../interop/kamailio.testing.ts";
import { installPeers } from "../interop/peers.testing.ts";
import { referenceProject, troubles } from "../sidetone.testing.ts";

beforeAll(() => installPeers(KAMAILIO_PACKAGES));

test("the healthy agent passes the order-status pack through Kamailio and rtpengine, over TLS and SRTP", async () => {
  const { run, read, write } = await referenceProject();
  const agent = parse(read("agent.yaml"));
  const callee = agent.channels.sip.uri.split("@")[1];
  const kamailio = await startKamailio({ callee, auth: "SHA-256", challengeInDialog: true, rtpengine: "srtp" });
  const trunk = { uri: kamailio.uri("orders", "tls"), ...ACCOUNT, tls: { ca: kamailio.certificates.ca }, srtp: true };
  write("agent.yaml", { ...agent, channels: { trunk } });
  const { code, report, stdout } = await run("order-status");

  console.log(stdout);
  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
  expect(kamailio.log().match(/admitted BYE|took BYE over udp/g).length).toBeGreaterThanOrEqual(report.calls.length);
  expect(new Set(report.calls.flatMap(({ network }) => network.media.map(({ encryption }) => encryption)))).toEqual(
    new Set(["sdes"]),
  );
});
