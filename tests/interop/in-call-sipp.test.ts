import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { dialSip } from "../../adapters/channels/sip/dial.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { freeUdpPort, installPeers, scratchFolder, startPeer } from "./peers.testing.ts";
import { playTones } from "./tone.testing.ts";

beforeAll(() => installPeers(["sip-tester"]));

const CONTACT = "Contact: <sip:sipp@[local_ip]:[local_port]>";
const sdp = (version, direction = "sendrecv") => [
  "Content-Type: application/sdp",
  "",
  "v=0",
  `o=sipp 1 ${version} IN IP4 [local_ip]`,
  "s=-",
  "c=IN IP4 [media_ip]",
  "t=0 0",
  "m=audio [media_port] RTP/AVP 0",
  `a=${direction}`,
];

function send(lines, attributes = "") {
  const blank = lines.indexOf("");
  const whole = blank < 0 ? [...lines, "Content-Length: 0"] : lines.toSpliced(blank, 0, "Content-Length: [len]");
  return `<send ${attributes}><![CDATA[\n${whole.join("\n")}\n\n]]></send>`;
}

/** SIPp fails the call unless every pattern is in the message. */
function receive(what, ...patterns) {
  const checks = patterns.map(
    (pattern) => `<ereg regexp="${pattern}" search_in="msg" check_it="true" assign_to="seen"/>`,
  );
  const kept = ["From", "To"].map(
    (name) => `<ereg regexp=".*" search_in="hdr" header="${name}:" assign_to="${name}"/>`,
  );
  const kind = typeof what === "number" ? "response" : "request";
  const actions = [...checks, ...(what === "INVITE" ? kept : [])].join("");
  return `<recv ${kind}="${what}" rrs="${what === "INVITE"}"><action>${actions}</action></recv>`;
}

function reply(status, lines = [], to = "[last_To:]") {
  return send([
    `SIP/2.0 ${status}`,
    "[last_Via:]",
    "[last_From:]",
    to,
    "[last_Call-ID:]",
    "[last_CSeq:]",
    CONTACT,
    ...lines,
  ]);
}

const replyFirst = (status, lines) => reply(status, lines, "[last_To:];tag=sipp");

function request(method, sequence, lines) {
  const via = "Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]";
  const dialog = ["From:[$To];tag=sipp", "To:[$From]", "Call-ID: [call_id]", `CSeq: ${sequence} ${method}`];
  return send([`${method} [next_url] SIP/2.0`, via, ...dialog, "Max-Forwards: 70", CONTACT, ...lines], 'retrans="500"');
}

async function callSipp(settings, steps) {
  const [folder, port] = [await scratchFolder(), await freeUdpPort()];
  const xml = `<?xml version="1.0"?>\n<scenario name="in-call">\n${steps.join("\n")}\n<Reference variables="seen,From,To"/>\n</scenario>\n`;
  await writeFile(join(folder, "scenario.xml"), xml);
  const addresses = `-i 127.0.0.1 -p ${port} -bind_local -ci 127.0.0.1 -mi 127.0.0.1 -mp ${await freeUdpPort()}`;
  const args = `-sf scenario.xml -m 1 -rtp_echo -nostdin -recv_timeout 20s ${addresses}`.split(" ");
  const sipp = await startPeer("sipp", args, { cwd: folder, port });
  const target = {
    rung: "sip",
    callId: "c-1",
    from: "+15550100",
    settings: { uri: `sip:sipp@127.0.0.1:${port}`, ...settings },
  };
  const wire = await dialSip(target, { clock, signal: new AbortController().signal });
  // SIPp exits with 0 only if the call followed its scenario to the end.
  const expectWhole = async () => expect(await sipp.exitCode, sipp.output).toBe(0);
  return { wire, expectWhole, ...playTones(wire) };
}

test("the rig raises its session timer for SIPp, refreshes it, and hangs up when SIPp is to and does not", async () => {
  const timer = (refresher) => [`Session-Expires: 4;refresher=${refresher}`, "Require: timer", "Allow: UPDATE"];
  const { next, expectWhole } = await callSipp({ sessionTimer: 90_000 }, [
    receive("INVITE", "Session-Expires: 90", "Supported:[a-z0-9, ]*timer"),
    replyFirst("422 Session Interval Too Small", ["Min-SE: 120"]),
    receive("ACK"),
    receive("INVITE", "Session-Expires: 120", "Min-SE: 120"),
    // Shorter than the rules allow, so that the test is.
    replyFirst("200 OK", [...timer("uac"), ...sdp(1)]),
    receive("ACK"),
    receive("UPDATE", "Session-Expires: 120;refresher=uac"),
    reply("200 OK", timer("uas")),
    request("UPDATE", 1, ["Supported: timer", "Session-Expires: 30"]),
    receive(422, "Min-SE: 90"),
    receive("BYE", "Reason: SIP;cause=408"),
    reply("200 OK"),
  ]);
  expect(await next("ended")).toMatchObject({ how: "lost", detail: expect.stringContaining("session timer") });
  await expectWhole();
});

test("SIPp is held by UPDATE, trades keys by INFO, is refused a transfer to tel:, and says why it hangs up", async () => {
  const { wire, of, next, expectEcho, expectWhole } = await callSipp({ keys: "info", changeBy: "update" }, [
    receive("INVITE"),
    replyFirst("200 OK", sdp(1)),
    receive("ACK"),
    receive("UPDATE", "a=sendonly"),
    reply("200 OK", sdp(2, "recvonly")),
    receive("UPDATE", "a=sendrecv"),
    reply("200 OK", sdp(3)),
    receive("INFO", "application/dtmf-relay", "Signal=7"),
    reply("200 OK"),
    request("INFO", 1, ["Content-Type: application/dtmf-relay", "", "Signal=#", "Duration=160"]),
    receive(200),
    request("INFO", 2, ["Content-Type: application/dtmf", "", "4"]),
    receive(200),
    request("REFER", 3, ["Refer-To: <tel:+15550123>"]),
    receive(202),
    receive("NOTIFY", "Event: refer;id=3", "SIP/2.0 100 Trying"),
    reply("200 OK"),
    receive("NOTIFY", "Subscription-State: terminated", "SIP/2.0 486 Busy Here"),
    reply("200 OK"),
    request("BYE", 4, ['Reason: Q.850;cause=17;text="User busy"']),
    receive(200),
  ]);
  expect(await wire.change({ kind: "hold", direction: "sendonly" })).toMatchObject({ direction: "recvonly" });
  expect(await wire.change({ kind: "resume" })).toMatchObject({ direction: "sendrecv" });
  await expectEcho("after the hold");
  wire.pressKey("7", 120);
  const transfer = await next("transfer");
  transfer.report(486);
  expect([await next("ended"), transfer.target]).toMatchObject([
    { cause: { q850: 17, text: "User busy" } },
    "tel:+15550123",
  ]);
  expect(of("key").map(({ key }) => key)).toEqual(["#", "4"]);
  await expectWhole();
});

test("SIPp takes this end's REFER, reports on it, and is told the cause of the hang-up", async () => {
  const news = (sequence, state, status) =>
    request("NOTIFY", sequence, [
      "Event: refer",
      `Subscription-State: ${state}`,
      "Content-Type: message/sipfrag",
      "",
      `SIP/2.0 ${status}`,
    ]);
  const { wire, expectWhole } = await callSipp({}, [
    receive("INVITE"),
    replyFirst("200 OK", sdp(1)),
    receive("ACK"),
    receive("REFER", "Refer-To: .tel:.15550123"),
    reply("202 Accepted"),
    news(1, "active;expires=60", "100 Trying"),
    receive(200),
    news(2, "terminated;reason=noresource", "200 OK"),
    receive(200),
    receive("BYE", "Reason: Q.850;cause=16"),
    reply("200 OK"),
  ]);
  expect(await wire.transfer("tel:+15550123")).toBe(200);
  await wire.hangUp({ q850: 16 });
  await expectWhole();
});
