import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "../interop/kamailio.testing.ts";
import { installPeers } from "../interop/peers.testing.ts";
import { referenceProject, troubles } from "../sidetone.testing.ts";

beforeAll(() => installPeers(KAMAILIO_PACKAGES));

test("the healthy agent passes the order-status pack from a web phone, through Kamailio and rtpengine", async () => {
  const { run, read, write } = await referenceProject();
  const agent = parse(read("agent.yaml"));
  const kamailio = await startKamailio({ callee: agent.channels.sip.uri.split("@")[1], rtpengine: "plain" });
  const web = { protocol: "web-phone", url: kamailio.webSocketUrl, uri: "sip:orders@127.0.0.1", ...ACCOUNT };
  write("agent.yaml", { ...agent, channels: { web } });
  const { code, report, stdout } = await run("order-status");

  console.log(stdout);
  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
  expect(new Set(report.calls.flatMap(({ network }) => network.media.map(({ encryption }) => encryption)))).toEqual(
    new Set(["dtls"]),
  );
});
