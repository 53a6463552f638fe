import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { awaitSipCall } from "../../adapters/channels/sip-answer/dial.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { startEchoingBaresip } from "./baresip.testing.ts";
import { ACCOUNT, KAMAILIO_PACKAGES, startKamailio } from "./kamailio.testing.ts";
import { installPeers, runPack, scratchFolder } from "./peers.testing.ts";
import { PATIENCE, playTones } from "./tone.testing.ts";

beforeAll(() => installPeers(["baresip-core", ...KAMAILIO_PACKAGES]));

/** baresip behind a webhook that has it dial the form's `to`. */
async function startDialler() {
  const folder = await scratchFolder();
  const baresip = await startEchoingBaresip(folder);
  const dialled = [];
  const onRequest = (_, response, body) => {
    dialled.push(new URLSearchParams(body).get("to"));
    baresip.control("dial", dialled.at(-1));
    response.end();
  };
  const { host } = await serve({ onRequest });
  const reported = (type) => vi.waitUntil(() => baresip.events.find((event) => event.type === type), PATIENCE);
  return { ...baresip, folder, dialled, reported, url: `http://${host}/calls` };
}

function awaitCall(settings, pickUp = { as: "answer", ringMs: 200 }) {
  const target = { rung: "sip", callId: "c-1", from: "+15550100", pickUp, settings };
  return awaitSipCall(target, { clock, signal: new AbortController().signal });
}

test.each(["udp", "tcp"])("baresip dials {uri} over %s, hears it ring, is answered, and is held", async (transport) => {
  const { url, reported, replug } = await startDialler();
  const wire = await awaitCall({ url, transport, form: { to: "{uri}" } });
  const { expectEcho } = playTones(wire);
  await reported("CALL_RINGING");
  await reported("CALL_ESTABLISHED");
  replug();
  await expectEcho("at first");
  expect(await wire.change({ kind: "hold", direction: "sendonly" })).toMatchObject({ direction: "recvonly" });
  expect(await wire.change({ kind: "resume" })).toMatchObject({ direction: "sendrecv" });
  replug();
  await expectEcho("after the hold");
  await wire.hangUp();
  await reported("CALL_CLOSED");
});

test("baresip dials a number at Kamailio, where the rig has registered", async () => {
  const [{ url, control, reported, replug }, kamailio] = await Promise.all([startDialler(), startKamailio()]);
  const form = { to: `sip:{number}@127.0.0.1:${kamailio.ports.inside}` };
  const wire = await awaitCall({ url, form, register: kamailio.uri("1001"), password: ACCOUNT.password });
  const { expectEcho, next } = playTones(wire);
  await reported("CALL_ESTABLISHED");
  replug();
  await expectEcho("through Kamailio");
  control("hangup");
  expect(await next("ended")).toMatchObject({ how: "hung-up" });
});

test("baresip gives up on a call that is left ringing", async () => {
  const { url, control, reported } = await startDialler();
  const { next } = playTones(await awaitCall({ url, form: { to: "{uri}" } }, { as: "none", ringMs: 0 }));
  await reported("CALL_RINGING");
  control("hangup");
  expect(await next("rang")).toMatchObject({ outcome: "gave-up" });
});

test.each([
  ["passes", false, { verdict: "passed" }],
  ["fails if it dials again", true, { verdict: "failed", cause: "agent" }],
])("a run that gives baresip a busy line %s", async (_, redials, verdict) => {
  const { url, folder, dialled, control, events } = await startDialler();
  const agent = join(folder, "agent.json");
  const outbound = { protocol: "sip-answer", url, form: { to: "{uri}" } };
  await writeFile(agent, JSON.stringify({ name: "baresip", channels: { outbound } }));
  const pack = {
    name: "busy",
    requirements: { patient: { expect: "It does not call straight back", neverRedials: true } },
    scenarios: [{ id: "busy", pickUp: { as: "busy", watch: "3s" }, requires: ["patient"] }],
  };

  const run = runPack(folder, pack, agent, redials ? 1 : 0);
  const refusal = vi.waitUntil(() => events.find(({ type }) => type === "CALL_CLOSED"), { timeout: 120_000 });
  expect((await Promise.race([refusal, run])).param).toBe("486 Busy Here");
  if (redials) control("dial", dialled[0]);
  expect((await run).call).toMatchObject(verdict);
});
