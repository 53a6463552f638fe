// baresip as a caller to compare with. It plays a file into each call and decodes what it hears, and records nothing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { joinSamples } from "../../dist/rig/audio/clip.js";
import { encodeWav } from "../../dist/rig/audio/wav.js";
import { FAR_END } from "./sipp.mjs";
import { TALK } from "./talk.mjs";

const CONTROL_PORT = 5084;

export async function baresipCaller(folder, calls) {
  // It hangs up when its file ends.
  writeFileSync(join(folder, "talk.wav"), encodeWav(TALK.sampleRate, [joinSamples(Array(8).fill(TALK.samples))]));
  const config = `sip_listen 127.0.0.1:5080
ctrl_tcp_listen 127.0.0.1:${CONTROL_PORT}
net_interface 127.0.0.1
dns_server 127.0.0.1:53
call_max_calls ${calls}
call_hold_other_calls no
rtp_ports 12000-15999
audio_source aufile,talk.wav
audio_player aubridge,nil
audio_alert aubridge,nil
module_path /usr/lib/baresip/modules
module g711.so
module aufile.so
module aubridge.so
module_tmp account.so
module_app menu.so
module_app ctrl_tcp.so
`;
  writeFileSync(join(folder, "config"), config);
  writeFileSync(join(folder, "accounts"), "<sip:baresip@127.0.0.1>;regint=0;audio_codecs=PCMU\n");
  const baresip = spawn("baresip", ["-4", "-f", folder], { cwd: folder, stdio: "ignore" });
  await sleep(1000);
  const control = connect(CONTROL_PORT, "127.0.0.1").on("error", () => {});
  await once(control.resume(), "connect");
  const dial = JSON.stringify({ command: "dial", params: `sip:agent@${FAR_END}` });
  for (let call = 0; call < calls; call++) {
    control.write(`${dial.length}:${dial},`);
    await sleep(30);
  }
  return baresip;
}
