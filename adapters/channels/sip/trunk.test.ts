import fc from "fast-check";
import { expect, test } from "vitest";
import { AGENT, dialByHand, field, MemoryNetwork, RIG, sdp, sip } from "./network.testing.ts";

const ACCOUNT = { username: "ann", password: "pw" };
const STRANGER = { host: "192.0.2.66", port: 5060 };
const asks = (name, realm, more = "") => ({
  headers: [`${name}-Authenticate: Digest realm="${realm}", nonce="n", qop="auth"${more}`],
});
const moved = (...contacts) => ({ headers: contacts.map((contact) => `Contact: ${contact}`) });
const textOf = ({ message, hint }) => `${message} ${hint}`;

/** A server whose `answer` gives a status and its parts, or nothing, for each request but ACK. */
function serve(network, local, answer) {
  const socket = network.open(local);
  const requests = [];
  socket.listen((bytes, from) => {
    const text = String(bytes);
    if (!/^[A-Z]+ /.test(text)) return;
    requests.push(text);
    const [status, { headers = [], body = "" } = {}] = (!text.startsWith("ACK") && answer(text)) || [];
    const copied = ["Via", "From", "Call-ID", "CSeq"].map((name) => `${name}: ${field(text, name)}`);
    const to = `To: ${field(text, "To").replace(/;tag=.*/, "")};tag=far`;
    if (status) socket.send(sip([`SIP/2.0 ${status}`, ...copied, to, ...headers], body), from);
  });
  return { requests, all: (method) => requests.filter((text) => text.startsWith(method)) };
}

const accepts = (text) => ["200 OK", text.startsWith("INVITE") ? { body: sdp() } : {}];

test("the caller ID, the headers, the proxy, the public address and the ports are as the channel says", async () => {
  const { invite, rig, rigRtp } = await dialByHand({
    settings: {
      uri: "sip:orders@carrier.example",
      proxy: "sip:agent.test",
      from: { name: 'Ann "A" Lee', domain: "shop.example" },
      headers: { "P-Asserted-Identity": "<sip:{callerId}@shop.example>", "user-agent": "Mine" },
      publicAddress: "203.0.113.7",
      ports: "40000-40003",
    },
  });
  expect(invite).toMatch(/^INVITE sip:orders@carrier.example /);
  expect(field(invite, "Route")).toBe("<sip:agent.test;lr>");
  expect(field(invite, "From")).toMatch(/^"Ann \\"A\\" Lee" <sip:\+15550100@shop.example>;tag=/);
  expect(field(invite, "P-Asserted-Identity")).toBe("<sip:+15550100@shop.example>");
  expect(invite.match(/^user-agent:.*/gim)).toEqual(["user-agent: Mine"]);
  expect(invite).not.toContain(RIG);
  expect(invite).toContain("c=IN IP4 203.0.113.7");
  expect([rig.port, rigRtp.port].toSorted()).toEqual([40_000, 40_002]);
});

test("a proxy's challenge and then the agent's are both answered, in one call", async () => {
  const { far, call, invite, reply } = await dialByHand({ settings: ACCOUNT });
  await reply(invite, "407 Who", asks("Proxy", "edge"));
  await reply(far.last("INVITE"), "401 Who", asks("WWW", "agent"));
  const third = far.last("INVITE");
  await reply(third, "200 OK", { body: sdp() });

  expect(field(third, "Proxy-Authorization")).toMatch(/realm="edge".*nc=00000002/);
  expect(field(third, "Authorization")).toMatch(/realm="agent".*nc=00000001/);
  expect(["Call-ID", "From"].map((name) => field(third, name))).toEqual([
    field(invite, "Call-ID"),
    field(invite, "From"),
  ]);
  expect(far.all("ACK").map(({ text }) => field(text, "CSeq"))).toEqual(["1 ACK", "2 ACK", "3 ACK"]);
  expect(call.wire).toBeDefined();
});

test.each([
  ["407 Who", /Authentication failed.*refused the credentials/],
  ["403 Forbidden", /Authentication failed.*username and password/],
])("a password that meets %s is sent only once", async (status, words) => {
  const { far, call, invite, reply } = await dialByHand({ settings: ACCOUNT });
  await reply(invite, "407 Who", asks("Proxy", "edge"));
  await reply(far.last("INVITE"), status, asks("Proxy", "edge"));
  expect(textOf(await call.outcome)).toMatch(words);
  expect(far.all("INVITE")).toHaveLength(2);
});

test.each([
  [AGENT.host, 1],
  [STRANGER.host, 0],
])("a BYE that is challenged by %s is signed %i times", async (host, times) => {
  const { network, call, invite, reply } = await dialByHand({ settings: ACCOUNT });
  const leg = serve(network, { host, port: 7000 }, () => ["401 Who", asks("WWW", "agent")]);
  await reply(invite, "200 OK", { body: sdp(), ...moved(`<sip:leg@${host}:7000>`) });
  await network.clock.run(call.wire.hangUp());
  expect(leg.all("BYE").map((text) => text.includes("Authorization"))).toEqual([false, true].slice(0, 1 + times));
});

test("each reliable response gets one PRACK, in order, and the call's numbers go on from there", async () => {
  const { far, call, invite, reply, request, wait } = await dialByHand();
  const reliable = (number, body = "") => ({ headers: ["Require: 100rel", `RSeq: ${number}`], body });
  for (const number of [7, 7, 9, 8]) await reply(invite, "183 Early", reliable(number, number === 7 ? sdp() : ""));
  await request("UPDATE", 1, { body: sdp() });
  await reply(invite, "200 OK");
  void call.wire.hangUp();
  await wait();

  expect(field(invite, "Supported")).toContain("100rel");
  expect(far.all("PRACK").map(({ text }) => field(text, "RAck"))).toEqual(["7 1 INVITE", "8 1 INVITE"]);
  expect(far.all("SIP/2.0 488")).toHaveLength(1);
  expect([field(far.last("ACK"), "CSeq"), field(far.last("BYE"), "CSeq")]).toEqual(["1 ACK", "4 BYE"]);
});

test.each([
  [{}, /192\.0\.2\.66.*redirectHosts/, 0],
  [{ redirectHosts: [STRANGER.host] }, /486 Busy/, 1],
])("with %j, a redirect to another host", async (settings, words, invites) => {
  const { network, call, invite, reply } = await dialByHand({ settings });
  const stranger = serve(network, STRANGER, () => ["486 Busy"]);
  await reply(invite, "302 Moved", moved(`<sip:x@${STRANGER.host}>`));
  expect(textOf(await network.clock.run(call.outcome))).toMatch(words);
  expect(stranger.all("INVITE")).toHaveLength(invites);
});

test("a redirect takes the most preferred address that may be called", async () => {
  const { far, invite, reply } = await dialByHand();
  await reply(
    invite,
    "300 Choose",
    moved(
      "<tel:1>, <sip:a@other.test>",
      "<sip:b@agent.test>;q=0.1",
      "<sip:c@agent.test>;q=0.5, <sip:d@agent.test>;q=0.4",
    ),
  );
  expect(far.all("INVITE").map(({ text }) => text.split(" ")[1])).toEqual([
    "sip:orders@agent.test",
    "sip:c@agent.test",
  ]);
});

test.each([
  ["in a loop", () => "sip:orders@agent.test", 1],
  ["without end", (count) => `sip:${count}@agent.test`, 6],
])("redirects %s are given up", async (_, next, invites) => {
  const network = new MemoryNetwork();
  const far = serve(network, AGENT, () => ["302 Moved", moved(`<${next(far.requests.length)}>`)]);
  expect(textOf(await network.clock.run(network.dial().outcome))).toContain("loop");
  expect([far.all("INVITE").length, network.sockets.size]).toEqual([invites, 1]);
});

test("through a proxy any redirect is followed, but only the proxy is sent the credentials", async () => {
  const network = new MemoryNetwork();
  const proxy = serve(network, AGENT, (text) => {
    if (!text.includes('realm="edge"')) return ["407 Who", asks("Proxy", "edge")];
    return text.includes("sip:x@") ? ["401 Who", asks("WWW", "edge")] : ["302 Moved", moved("<sip:x@other.test>")];
  });
  const error = await network.clock.run(network.dial({ settings: { ...ACCOUNT, proxy: "sip:agent.test" } }).outcome);
  expect(textOf(error)).toMatch(/Authentication failed.*does not name.*redirectHosts/);
  expect(proxy.all("INVITE sip:x@other.test")).toHaveLength(2);
  expect(proxy.requests.join()).not.toMatch(/^Authorization/m);
});

test("servers that are closed, silent or overloaded are passed over, and one that is busy is not", async () => {
  const network = new MemoryNetwork();
  const answers = [undefined, () => undefined, () => ["503 Full"], () => ["486 Busy"], accepts];
  const servers = answers.map((answer, at) => answer && serve(network, { ...AGENT, port: 6000 + at }, answer));
  const services = async () => answers.map((_, at) => ({ ...AGENT, port: 6000 + at, priority: at, weight: 0 }));
  const error = await network.clock.run(Object.assign(network, { services }).dial().outcome);
  expect(error).toMatchObject({ code: "rejected", message: expect.stringContaining("486") });
  expect(servers.slice(1).map((server) => server.all("INVITE").length)).toEqual([3, 1, 1, 0]);
  expect(network.sockets.size).toBe(4);
});

const REGISTERED = { settings: { register: "sip:1001@agent.test", password: "pw" } };
const expiries = (server) => server.all("REGISTER").map((text) => Number(field(text, "Expires")));

test("calls that overlap share a registration, which is refreshed in time and removed after the last", async () => {
  const network = new MemoryNetwork();
  const pbx = serve(network, AGENT, (text) => {
    if (!text.startsWith("REGISTER")) return accepts(text);
    if (field(text, "Expires") === "300") return ["423 Brief", { headers: ["Min-Expires: 600"] }];
    return ["200 OK", moved("<sip:desk@192.0.2.50>;expires=3000", `${field(text, "Contact")};expires=100`)];
  });
  const calls = [network.dial(REGISTERED), network.dial(REGISTERED)];
  await network.clock.advance(99_000);
  await network.clock.run(calls[0].wire.hangUp());
  expect(expiries(pbx)).toEqual([300, 600, 600]);
  await network.clock.run(calls[1].wire.hangUp());

  expect(expiries(pbx)).toEqual([300, 600, 600, 0]);
  expect(new Set(pbx.requests.map((text) => field(text, "Via").split(";")[0])).size).toBe(1);
  expect(network.sockets.size).toBe(1);
});

test("a registration waits until the one before it is removed", async () => {
  const network = new MemoryNetwork();
  let removals = 0;
  const pbx = serve(network, AGENT, (text) => (field(text, "Expires") !== "0" || removals++ > 0) && accepts(text));
  const first = await network.clock.run(network.dial(REGISTERED).outcome);
  void first.hangUp();
  await network.clock.advance(100);
  await network.clock.run(network.dial(REGISTERED).outcome);
  expect(expiries(pbx)).toEqual([300, 0, 0, 300]);
});

test.each([
  [() => undefined, /responded to the REGISTER in 15/],
  [() => ["404 Unknown"], /REGISTER with 404.*channel's register/],
  [() => ["401 Who", asks("WWW", "pbx")], /Authentication failed.*REGISTER.*username and password/],
])("no call is placed if the REGISTER fails: %#", async (answer, words) => {
  const network = new MemoryNetwork();
  const pbx = serve(network, AGENT, answer);
  expect(textOf(await network.clock.run(network.dial(REGISTERED).outcome))).toMatch(words);
  expect([pbx.all("INVITE"), network.sockets.size]).toEqual([[], 1]);
});

test("whatever responses come, dialling ends with a call or a named failure, and leaves no socket", async () => {
  const names = ["Contact", "Record-Route", "RSeq", "Require", "Min-SE", "WWW-Authenticate", "Proxy-Authenticate"];
  const values = [
    "100rel",
    "1",
    "<sip:a@agent.test>",
    "<sip:[::1]>",
    "<sips:agent.test>",
    "Digest nonce=1, stale=true",
  ];
  const value = fc.oneof(fc.string(), fc.constantFrom(...values));
  const header = fc.tuple(fc.constantFrom(...names), value).map((pair) => pair.join(": "));
  const status = fc.constantFrom(100, 180, 183, 200, 302, 305, 401, 407, 422, 423, 503, 699);
  const response = fc.tuple(status, fc.array(header), fc.oneof(fc.constant(sdp()), fc.string()));
  const property = fc.asyncProperty(
    fc.array(response, { minLength: 1 }),
    fc.boolean(),
    async (responses, registers) => {
      const network = new MemoryNetwork();
      const far = serve(network, AGENT, () => {
        const [status, headers, body] = responses[far.requests.length % responses.length];
        return [`${status} X`, { headers, body }];
      });
      const outcome = await network.clock.run(network.dial(registers ? REGISTERED : { settings: ACCOUNT }).outcome);
      if (outcome.hangUp) await network.clock.run(outcome.hangUp());
      else expect(outcome.code).toBeOneOf(["unreachable", "rejected", "protocol"]);
      expect(network.sockets.size).toBe(1);
    },
  );
  await fc.assert(property, { seed: 23, numRuns: 200 });
});
