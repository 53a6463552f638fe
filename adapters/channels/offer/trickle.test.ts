import { createSocket } from "node:dgram";
import { once } from "node:events";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { systemClock } from "../../clock/system-clock.ts";
import { candidatesIn, withCandidates } from "../../wire/ice/description.ts";
import { SERVER_TIMEOUT_MS } from "../../wire/ice/gather.ts";
import { answerOffer } from "./answer.ts";
import { dialOffer, farEnd, pitchOf, serveOffers, tap, udpSockets, until } from "./offer.testing.ts";
import { offerProtocol } from "./protocol.ts";
import { warmUp } from "./warm-up.ts";

beforeAll(warmUp);

/** Our answering end. `respond` may put another response in place of each of its own. */
async function agentBehind(respond = (response) => response) {
  const far = { requests: [] };
  far.url = await serveOffers(async (request) => {
    const { method, url, headers } = request;
    far.requests.push({ method, url, headers: Object.fromEntries(headers), body: await request.clone().text() });
    const onCall = (incoming) => {
      incoming.answer().then(
        (wire) => Object.assign(far, { agent: tap(wire) }),
        () => {},
      );
    };
    return respond(await answerOffer(request, systemClock, onCall), method);
  });
  return far;
}

async function silentServer(scheme) {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  onTestFinished(() => socket.close());
  const urls = [`${scheme}:127.0.0.1:${socket.address().port}`];
  return { asked: once(socket, "message"), iceServers: [{ urls, username: "ann", credential: "hush" }] };
}

test("candidates follow a json offer as Pipecat takes them, and alone lead the far end to us", async () => {
  const far = await agentBehind(async (response, method) => {
    if (method !== "POST") return response;
    const answer = await response.json();
    return Response.json({ ...answer, sdp: withCandidates(answer.sdp, []) });
  });
  const caller = await dialOffer({ url: far.url, trickle: true });
  const agent = await until(() => far.agent);
  caller.sendTone(440, 20);
  await until(() => pitchOf(agent.heard()) === 440);
  const [offer, patch] = far.requests.map(({ body }) => JSON.parse(body));
  expect(offer.sdp).not.toMatch(/candidate/);
  const section = { sdp_mid: "0", sdp_mline_index: 0 };
  expect(patch.candidates).toEqual([
    { candidate: expect.stringMatching(/^candidate:.* 127\.0\.0\.1 \d+ typ host/), ...section },
    { candidate: "", ...section },
  ]);
});

test("an sdp offer trickles to its Location with its ETag, takes candidates back, and ends with DELETE", async () => {
  let withheld;
  const far = await agentBehind(async (response, method) => {
    if (method === "PATCH") return response.ok ? new Response(withheld.join("\r\n")) : response;
    const sdp = await response.text();
    withheld ??= candidatesIn(sdp);
    return new Response(withCandidates(sdp, []), response);
  });
  const url = far.url.replace("//", "//ann:hush@");
  const caller = await dialOffer({ url, format: "sdp", trickle: true });
  expect(caller.of("signal").map(({ summary }) => summary)).toContainEqual(expect.stringMatching(/now at 127.0.0.1/));
  await caller.wire.hangUp();
  const [offer, patch, end] = far.requests;
  expect(patch).toMatchObject({
    method: "PATCH",
    url: expect.stringContaining("/api/offer?session="),
    headers: { "content-type": "application/trickle-ice-sdpfrag", authorization: offer.headers.authorization },
    body: expect.stringMatching(/^m=audio.*a=mid:0.*a=ice-ufrag:.*a=candidate:.*a=end-of-candidates\r\n$/s),
  });
  expect(end).toMatchObject({ method: "DELETE", url: patch.url });
});

test("our answering end refuses candidates for no call, or with the wrong ETag, and hangs up on DELETE", async () => {
  const far = await agentBehind();
  const caller = await dialOffer({ url: far.url, format: "sdp", trickle: true });
  await until(() => far.agent);
  const { url } = far.requests[1];
  const status = async (to, method, headers) => (await fetch(to, { method, headers })).status;
  expect(await status(far.url, "PATCH")).toBe(404);
  expect(await status(url, "PATCH")).toBe(428);
  expect(await status(url, "PATCH", { "If-Match": "*" })).toBe(412);
  expect(await status(url, "DELETE")).toBe(200);
  expect(await caller.ended()).toMatchObject({ how: "hung-up" });
  expect(await status(url, "DELETE")).toBe(404);
});

test("a far end that takes no trickle is named, and a Location on another host is not followed", async () => {
  const other = await agentBehind();
  const moved = await agentBehind((response) => {
    response.headers.set("Location", other.url);
    return response;
  });
  const refusing = await agentBehind((response, method) =>
    method === "PATCH" ? new Response(null, { status: 405 }) : response,
  );
  for (const [{ url }, format, words] of [
    [await farEnd(), "json", "has no pc_id"],
    [moved, "sdp", "no Location on its own host"],
    [refusing, "sdp", "answered the ICE candidates with HTTP 405"],
  ]) {
    const failure = { code: "unreachable", message: expect.stringContaining(words) };
    await expect(dialOffer({ url, format, trickle: true })).rejects.toMatchObject(failure);
  }
  expect(other.requests).toEqual([]);
});

test("a silent STUN server does not hold up a trickled call, and is named on its timeline", async () => {
  const [{ url }, { iceServers }, clock] = [await agentBehind(), await silentServer("stun"), new VirtualClock()];
  const caller = await dialOffer({ url, trickle: true, iceServers }, { clock });
  await clock.advance(SERVER_TIMEOUT_MS);
  await until(() => caller.of("signal").some(({ summary }) => /^STUN at .* did not answer/.test(summary)));
  expect(caller.of("ended")).toEqual([]);
});

test("a silent TURN server fails a relayed call before any offer, and frees its socket", async () => {
  const [far, { iceServers, asked }, clock] = [await agentBehind(), await silentServer("turn"), new VirtualClock()];
  const sockets = udpSockets();
  asked.then(() => clock.advance(SERVER_TIMEOUT_MS));
  await expect(dialOffer({ url: far.url, iceServers, relayOnly: true }, { clock })).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringMatching(/^TURN at 127\.0\.0\.1:\d+ over UDP failed: it did not answer in 5 s/),
  });
  expect(far.requests).toEqual([]);
  await until(() => udpSockets() <= sockets);
});

test("a call can be interrupted while a server is being asked", async () => {
  const [{ url }, { iceServers, asked }, abort] = [
    await agentBehind(),
    await silentServer("turn"),
    new AbortController(),
  ];
  const sockets = udpSockets();
  asked.then(() => abort.abort());
  const context = { signal: abort.signal, clock: new VirtualClock() };
  await expect(dialOffer({ url, iceServers }, context)).rejects.toMatchObject({ code: "interrupted" });
  await until(() => udpSockets() <= sockets);
});

test.each([
  [{ relayOnly: true }, "Add a turn: server"],
  [{ iceServers: [{ urls: ["turn:relay.example"], username: "ann" }] }, "both username and credential"],
  [{ iceServers: [{ urls: ["turn:ann:hush@relay.example"] }] }, "credentials under username"],
  [{ iceServers: ["stun:relay.example"] }, "Write a server as"],
  [{ dataChannel: { send: ["x".repeat(70_000)] } }, "under 64 KiB"],
])("settings that cannot work are refused (%#)", (settings, words) => {
  const { error } = offerProtocol.settings.safeParse({ url: "http://127.0.0.1/", ...settings });
  expect(error.issues.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
});
