// SIPp as the far end of a load, and as a caller to compare with. Both play their audio with `rtp_stream`.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { encodeMulaw } from "../../dist/adapters/wire/codecs/g711.js";
import { TALK } from "./talk.mjs";

export const FAR_END = "127.0.0.1:5070";

const SDP = `Contact: <sip:sipp@[local_ip]:[local_port]>
Content-Type: application/sdp
Content-Length: [len]

v=0
o=- 1 1 IN IP4 127.0.0.1
s=-
c=IN IP4 127.0.0.1
t=0 0
m=audio [rtpstream_audio_port] RTP/AVP 0`;
const PLAY = '<nop><action><exec rtp_stream="talk.ulaw,-1,0"/></action></nop>';
const send = (text, attributes = "") => `<send ${attributes}><![CDATA[\n${text}\n\n]]></send>`;
const ok = (tag, rest) =>
  `SIP/2.0 200 OK\n[last_Via:]\n[last_From:]\n[last_To:]${tag}\n[last_Call-ID:]\n[last_CSeq:]\n${rest}`;
const request = (method, rest) => `${method} sip:agent@${FAR_END} SIP/2.0
Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
From: <sip:sipp@127.0.0.1>;tag=[call_number]
To: <sip:agent@127.0.0.1>[peer_tag_param]
Call-ID: [call_id]
CSeq: 1 ${method}
${rest}`;

function start(folder, port, mediaPort, steps, args) {
  writeFileSync(join(folder, "talk.ulaw"), encodeMulaw(TALK.samples));
  writeFileSync(
    join(folder, `${port}.xml`),
    `<?xml version="1.0"?>\n<scenario name="load">${steps.join("\n")}</scenario>`,
  );
  const where = `-i 127.0.0.1 -p ${port} -bind_local -ci 127.0.0.1 -mi 127.0.0.1 -mp ${mediaPort}`;
  return spawn("sipp", `-sf ${port}.xml -nostdin ${where} ${args}`.split(" "), { cwd: folder, stdio: "ignore" });
}

export async function sippFarEnd(folder) {
  const steps = [
    '<recv request="INVITE"/>',
    send(ok(";tag=[call_number]", SDP), 'retrans="500"'),
    '<recv request="ACK"/>',
    PLAY,
    '<recv request="BYE"/>',
    send(ok("", "Content-Length: 0")),
  ];
  const sipp = start(folder, 5070, 6000, steps, "-l 10000");
  await sleep(500);
  return sipp;
}

export function sippCaller(folder, calls) {
  const steps = [
    send(request("INVITE", SDP), 'retrans="500"'),
    '<recv response="200"/>',
    send(request("ACK", "Content-Length: 0")),
    PLAY,
    '<pause milliseconds="600000"/>',
  ];
  return start(folder, 5072, 8000, steps, `-m ${calls} -l ${calls} -r 100 ${FAR_END}`);
}
