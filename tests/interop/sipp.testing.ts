import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { joinSamples } from "../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { sleep } from "../../rig/ports/clock.ts";
import { asteriskPrompt, freeUdpPort, scratchFolder, shareReceived, startPeer } from "./peers.testing.ts";

export const SIPP_PACKAGES = ["sip-tester", "asterisk-core-sounds-en-wav"];

const CONTACT = "Contact: <sip:sipp@[local_ip]:[local_port];transport=[transport]>";
const SDP = [
  "Content-Type: application/sdp",
  "Content-Length: [len]",
  "",
  ...["v=0", "o=- 1 1 IN IP4 127.0.0.1", "s=-", "c=IN IP4 127.0.0.1", "t=0 0", "m=audio [media_port] RTP/AVP 0"],
];
const NO_BODY = ["Content-Length: 0"];
const RESENT = 'retrans="500"';

const send = (lines, attributes = "") => `<send ${attributes}><![CDATA[\n${lines.join("\n")}\n\n]]></send>`;
const reply = (status, to, more, attributes) =>
  send(
    [`SIP/2.0 ${status}`, "[last_Via:]", "[last_From:]", to, "[last_Call-ID:]", "[last_CSeq:]", ...more],
    attributes,
  );
const [TO, TAGGED_TO] = ["[last_To:]", "[last_To:];tag=sipp[call_number]"];
const ANSWER = ["[last_Record-Route:]", CONTACT, ...SDP];
const TAKE_BYE = ['<recv request="BYE"/>', reply("200 OK", TO, NO_BODY), '<timewait milliseconds="2500"/>'];

/** Scenarios for a SIPp that is called. */
export const CALLEE = {
  answers: [
    '<recv request="INVITE"/>',
    reply("200 OK", TAGGED_TO, ANSWER, RESENT),
    '<recv request="ACK"/>',
    ...TAKE_BYE,
  ],
  takesReinvite: [
    '<recv request="INVITE"/>',
    reply("200 OK", TAGGED_TO, ANSWER, RESENT),
    '<recv request="ACK"/>',
    '<recv request="INVITE"/>',
    reply("200 OK", TO, ANSWER, RESENT),
    '<recv request="ACK"/>',
    ...TAKE_BYE,
  ],
  /** Its only SDP is in a reliable 183, and it answers only after the PRACK for that, to a second INVITE. */
  wantsPrack: [
    `<recv request="INVITE"><action>${["Via", "CSeq"]
      .map((name) => `<ereg regexp=".*" search_in="hdr" header="${name}:" assign_to="${name}"/>`)
      .join("")}</action></recv>`,
    reply("183 Session Progress", TAGGED_TO, ["Require: 100rel", "RSeq: 41", ...ANSWER], RESENT),
    '<recv request="PRACK"><action><ereg regexp="RAck: 41 2 INVITE" search_in="msg" check_it="true" assign_to="rack"/></action></recv>',
    reply("200 OK", TO, NO_BODY),
    send(
      ["SIP/2.0 200 OK", "Via:[$Via]", "[last_From:]", TO, "[last_Call-ID:]", "CSeq:[$CSeq]", CONTACT, ...NO_BODY],
      RESENT,
    ),
    '<recv request="ACK"/>',
    ...TAKE_BYE,
    '<Reference variables="rack"/>',
  ],
  redirectsTo: (uri) => [
    '<recv request="INVITE"/>',
    reply("302 Moved Temporarily", TAGGED_TO, [`Contact: <${uri}>`, ...NO_BODY]),
    '<recv request="ACK"/>',
  ],
};

const request = (start, sequence, more, attributes) =>
  send(
    [
      `${start} SIP/2.0`,
      "Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]",
      "Max-Forwards: 70",
      "From: <sip:+15550123@127.0.0.1>;tag=sipp[call_number]",
      "To: <sip:[service]@127.0.0.1>[peer_tag_param]",
      "Call-ID: [call_id]",
      `CSeq: ${sequence} ${start.split(" ")[0]}`,
      ...more,
    ],
    attributes,
  );

/** The scenario of a SIPp that calls the user `rig`, and waits to be hung up on. */
export const CALLER = [
  request("INVITE sip:[service]@[remote_ip]:[remote_port]", 1, [CONTACT, ...SDP], RESENT),
  '<recv response="100" optional="true"/>',
  '<recv response="180" optional="true"/>',
  '<recv response="200" rrs="true"/>',
  request("ACK [next_url]", 1, ["[routes]", ...NO_BODY]),
  ...TAKE_BYE,
];

/** Runs one call of the scenario, sending back all audio. `exitCode` is 0 only if the call followed it to the end. */
export async function startSipp(steps, { calls = "", transport = "udp" } = {}) {
  const folder = await scratchFolder();
  const port = await freeUdpPort();
  const scenario = `<?xml version="1.0"?>\n<scenario name="test">\n${steps.join("\n")}\n</scenario>\n`;
  await writeFile(join(folder, "scenario.xml"), scenario);
  const addresses = `-i 127.0.0.1 -p ${port} -bind_local -ci 127.0.0.1 -mi 127.0.0.1 -mp ${await freeUdpPort()}`;
  const args = `-sf scenario.xml -m 1 -s rig -t ${transport[0]}1 -rtp_echo -nostdin ${addresses} ${calls}`;
  const sipp = await startPeer("sipp", args.trim().split(" "), { cwd: folder, port, transport });
  return Object.assign(sipp, { address: `127.0.0.1:${port}` });
}

/** Plays a recorded prompt into the wire, and gives the share of it that came back. */
export async function shareEchoed(wire) {
  const { samples } = decodeMonoWav(await readFile(asteriskPrompt("auth-thankyou")));
  const heard = [];
  wire.listen(({ type, packet, decoder }) => type === "packet" && heard.push(decoder.decode(packet.payload)));
  const frames = Math.floor(samples.length / 160);
  for (let index = 0; index < frames; index++) {
    wire.pack(samples.subarray(160 * index, 160 * (index + 1)), index)();
    await sleep(clock, 10);
  }
  for (let waits = 0; heard.length < frames && waits < 100; waits++) await sleep(clock, 50);
  return shareReceived(samples, joinSamples(heard));
}

/** Where nothing is lost, SIPp need not stay for copies of the last message. */
export const briefly = (steps) => steps.slice(0, -1);
