import { resolve } from "node:path";
import { expect, test } from "vitest";
import { concealer, resolveSettings } from "../../../rig/inputs/environment.ts";
import { parseAgent } from "../../../rig/inputs/load-agent.ts";
import { sipProtocol } from "./protocol.ts";

function read(keys, env = {}) {
  const text = `name: a\nchannels:\n  sip:\n${keys.map((key) => `    ${key}\n`).join("")}`;
  const agent = parseAgent(text, "/trunks/agent.yaml", { protocols: [sipProtocol], env });
  const [channel] = agent.channels;
  return { channel, settings: resolveSettings(channel, sipProtocol, env), conceal: concealer(agent, env) };
}

const URI = "uri: sip:orders@127.0.0.1";

test.each([
  [["codecs: PCMU"], "Give a SIP address"],
  [["uri: orders@a.test"], "This is not a SIP URI"],
  [["uri: sip:a.test;transport=sctp"], "udp, tcp or tls"],
  [["uri: sip:a.test;transport=WSS"], "web-phone"],
  [["uri: sips:a.test;transport=udp"], "sips: means TLS"],
  [["uri: sip:ann:hunter2@a.test"], "Remove the password"],
  [[URI, "localAddress: 0.0.0.0"], "Give one IP address"],
  [[URI, "publicAddress: rig.example.com"], "Give the IP address"],
  [[URI, "proxy: sbc.example.com"], "such as sip:sbc.example.com"],
  [[URI, "register: sip:pbx.test"], "Name the account too"],
  [[URI, "register: true"], "such as sip:1001@"],
  [[URI, "username: ann"], "Add password"],
  [[URI, "password: hunter2"], "Add username"],
  [[URI, "tls: { ca: ca.pem }"], "would not use TLS"],
  [["uri: sips:a.test", "tls: { cert: c.pem }"], "both cert and key"],
  [[URI, "tls: { verify: false }"], "Use ca, cert, key or serverName."],
  [[URI, "from: { number: 1 }"], "is not a key here"],
  [[URI, "codecs: G729"], "“codecs” is not valid"],
  [[URI, "transport: tcp"], "Put it in the uri"],
  [[URI, "ports: 20000"], "Give a range"],
  [[URI, "ports: 20099-20000"], "Give a range"],
  [[URI, "ports: [20000, 20099]"], "Give a range"],
  [[URI, "from: +15550100"], "The number comes from numbers"],
  [[URI, 'from: { name: "A\\r\\nVia: x" }'], "on one line"],
  [[URI, 'headers: { X-A: "hunter2\\r\\nVia: x" }'], "on one line"],
  [[URI, "headers: { contact: hunter2 }"], "The rig writes contact itself"],
  [[URI, `headers: { X-A: ${"a".repeat(5000)} }`], "under 4 KiB"],
])("wrong keys are refused with the line and the cure, and quote no secret: case %#", (keys, cure) => {
  const problemsOf = () => {
    try {
      return read(keys);
    } catch (error) {
      return error.problems;
    }
  };
  const problems = problemsOf();
  expect(problems).toMatchObject([{ file: "/trunks/agent.yaml", line: expect.toBeOneOf([3, 3 + keys.length]) }]);
  expect(`${problems[0].cause} ${problems[0].cure}`).toContain(cure);
  expect(JSON.stringify(problems)).not.toContain("hunter2");
});

test("keys as they are really typed mean the same as clean ones", () => {
  const { settings } = read([
    "URI: SIP:+15550100@a.test;Transport=TLS",
    "userName: 0123",
    "Password: 012345",
    "public_address: 203.0.113.7",
    "ports: 20000 - 20099",
    "from: { user: +15550199 }",
    "headers: { X-Account: 007 }",
    "redirect-hosts: b.test",
    "TLS: { CA: certs/ca.pem, server_name: sbc.test }",
  ]);
  expect(settings).toMatchObject({
    username: "0123",
    password: "012345",
    publicAddress: "203.0.113.7",
    from: { user: "+15550199" },
    headers: { "X-Account": "007" },
    redirectHosts: ["b.test"],
    tls: { ca: resolve("/trunks/certs/ca.pem"), serverName: "sbc.test" },
  });
});

test.each([
  [[URI], true],
  [[URI, "proxy: sip:localhost:5080", "redirectHosts: [127.0.0.2]"], true],
  [[URI, "proxy: sip:sbc.example.com"], false],
  [[URI, "proxy: ${PROXY}"], false],
  [[URI, "register: sip:1001@pbx.example.com"], false],
  [[URI, "redirectHosts: [sbc.example.com]"], false],
  [["uri: sip:+15550100@carrier.example.com", "proxy: sip:127.0.0.1"], false],
])("%j is local: %s", (keys, local) => {
  expect(read(keys, { PROXY: "sip:sbc.example.com" }).channel.local).toBe(local);
});

test("the password, header values and hosts from variables are hidden in messages", () => {
  const keys = [URI, "username: ann", "password: hunter2", "headers: { X-Pin: s3cret }", "proxy: ${PROXY}"];
  const { conceal } = read(keys, { PROXY: "sip:sbc.example.com;transport=tcp" });
  expect(conceal("hunter2 s3cret sbc.example.com:5060")).toBe("*** *** ${PROXY}:5060");
});

test("a list may be typed without its brackets", () => {
  expect(read([URI, "codecs: G.722, pcma"]).settings.codecs).toEqual(["G722", "PCMA"]);
});
