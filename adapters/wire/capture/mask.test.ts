import { expect, test } from "vitest";
import { concealer } from "../../../rig/inputs/environment.ts";
import { writeRtcp } from "../rtcp/packet.ts";
import { parseMessage } from "../sip/message.ts";
import { ScriptedCall, sdpText, sipText } from "./call.testing.ts";

const INVITE = "INVITE sip:agent@10.0.0.2:5060;transport=udp SIP/2.0";

/** The message as the ladder shows it, and all that is stored as one text. */
function masked(parts, settings = {}, env = {}) {
  const call = new ScriptedCall().sip("sent", INVITE, parts);
  call.show("rtcp", "received", writeRtcp([{ type: "name", ssrc: 2, cname: "sip:agent@10.0.0.2" }]));
  const conceal = concealer({ channels: [{ settings }] }, env);
  const { network, pcap } = call.evidence({ conceal, headers: Object.keys(settings.headers ?? {}) });
  const [{ text }] = network.sip;
  expect(parseMessage(Buffer.from(text))?.body).toBe(text.split("\r\n\r\n")[1]);
  return { text, pcap: Buffer.from(pcap), stored: JSON.stringify(network) + Buffer.from(pcap).toString("latin1") };
}

test("a message with no secret is shown as it was on the wire", () => {
  const parts = { headers: ["m:  <sip:a@[::1]:5062;ob>", "Subject: Grüße"], body: sdpText("10.0.0.1", 4000) };
  expect(masked(parts).text).toBe(sipText(INVITE, parts));
});

test("digest responses, tokens, SDES keys, ICE passwords and the user's headers are masked", () => {
  const headers = [
    'Proxy-Authorization: Digest username="rig", realm="r",\r\n response="secret1", nonce="n"',
    "authorization: Bearer secret2",
    "Authentication-Info: rspauth=secret3, qop=auth",
    "x-pin: 42",
    "Contact: <sip:rig:secret4@10.0.0.1>",
  ];
  const lines = [
    "a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:secret5|2^31;inline:secret6",
    "a=ice-pwd:secret7",
    "k=clear:secret8",
  ];
  const body = sdpText("10.0.0.1", 4000, { profile: "RTP/SAVP", lines });
  const { text, stored } = masked({ headers, body }, { headers: { "X-Pin": "42" } });

  expect(stored).not.toMatch(/secret\d|x-pin: 42/);
  expect(text).toContain('Digest username="rig", realm="r", response="***", nonce="n"');
  expect(text).toContain("RTP/SAVP 0 101\r\n");
  expect(text).toContain("a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:***|2^31;inline:***\r\n");
});

test("an address from a variable gets one stand-in everywhere, down to the IP header", () => {
  const env = { USER: "agent", HOST: "10.0.0.2", PORT: "5060" };
  const parts = { body: sdpText("10.0.0.2", 5060) };
  const { text, pcap, stored } = masked(parts, { uri: "sip:${USER}@${HOST}:${PORT}" }, env);

  expect(stored).not.toMatch(/10\.0\.0\.2|agent@/);
  expect(text).toMatch(/^INVITE sip:\*\*\*@198\.51\.100\.1:5060;transport=udp SIP\/2\.0\r\n/);
  expect(text).toContain("c=IN IP4 198.51.100.1\r\nt=0 0\r\nm=audio 5060 ");
  expect([pcap.includes(Buffer.of(10, 0, 0, 2)), pcap.includes(Buffer.of(198, 51, 100, 1))]).toEqual([false, true]);
});

test("a whole URI from a variable stays a URI", () => {
  const { text, stored } = masked({}, { uri: "${URI}" }, { URI: "sip:agent@10.0.0.2:5060;transport=udp" });

  expect(stored).not.toContain("10.0.0.2");
  expect(text).toMatch(/^INVITE sip:agent@198\.51\.100\.1:5060;transport=udp SIP/);
});

test("an address that is a secret only as a whole loses its user and its host", () => {
  const conceal = (text) => text.replaceAll("agent@10.0.0.2", "${WHERE}");
  const { network } = new ScriptedCall().sip("sent", INVITE).evidence({ conceal, headers: [] });

  expect(network.sip[0].text).toMatch(/^INVITE sip:\*\*\*@masked\.invalid:5060;transport=udp SIP/);
});

test("a header's value that is also a word of the protocol leaves the message whole", () => {
  const body = sdpText("10.0.0.1", 4000);
  const { text } = masked(
    { headers: ["X-Mode: audio", "X-Echo: audio"], body },
    { headers: { "X-Mode": "audio", "X-Do": "INVITE" } },
  );

  expect(text).toMatch(/^INVITE .*CSeq: 1 INVITE\r\nX-Mode: \*\*\*\r\nX-Echo: \*\*\*\r\n.*m=audio 4000/s);
});
