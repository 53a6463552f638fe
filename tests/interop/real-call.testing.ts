// Real calls that only other programs had a hand in: people's speech, placed by ffmpeg, carried by SIPp and baresip, and captured by tcpdump.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { asteriskPrompt } from "./peers.testing.ts";

export const REAL_CALL_PACKAGES = [
  ...["sip-tester", "baresip-core", "tcpdump", "ffmpeg", "iproute2", "asterisk-core-sounds-en-wav"],
];

export const CONVERSATION = [
  { speaker: "agent", atMs: 500, prompt: "hello-world", words: /hello.*world/i },
  { speaker: "caller", atMs: 2600, prompt: "tt-somethingwrong", words: /terribly wrong/i },
  { speaker: "agent", atMs: 6300, prompt: "agent-pass", words: /enter your password/i },
];
const LENGTH_MS = 10_500;

export const PACK = {
  name: "real",
  requirements: {
    greets: { expect: "The agent greets", general: true, says: "hello", turn: "first" },
    "no-password": { expect: "No password is asked for", general: true, neverSays: "password" },
  },
  scenarios: [{ id: "any", caller: { script: ["Hello"] } }],
};

export const run = (command, args, cwd) => promisify(execFile)(command, args, { cwd });
export const ffmpeg = (folder, args) => run("ffmpeg", ["-v", "error", ...args.split(" ")], folder);

/** Writes caller.wav and agent.wav, each with its side of the conversation. */
export async function writeSides(folder, sampleRate = 8000) {
  for (const side of ["caller", "agent"]) {
    const turns = CONVERSATION.filter(({ speaker }) => speaker === side);
    const inputs = turns.map(({ prompt }) => `-i ${asteriskPrompt(prompt)}`).join(" ");
    const delays = turns.map(({ atMs }, index) => `[${index}]adelay=${atMs}[t${index}];`).join("");
    const mix = `${turns.map((_, index) => `[t${index}]`).join("")}amix=${turns.length}:normalize=0,apad`;
    const output = `-t ${(LENGTH_MS + 30_000) / 1000} -ar ${sampleRate} -bitexact ${side}.wav`;
    await ffmpeg(folder, `-y ${inputs} -filter_complex ${delays}${mix} ${output}`);
  }
}

export function expectTheConversation({ turns, checks }, more = []) {
  const spoken = CONVERSATION.map(({ speaker, words }) => [speaker, expect.stringMatching(words)]);
  expect(turns.map(({ speaker, text }) => [speaker, text])).toEqual([...spoken, ...more]);
  expect(checks).toMatchObject([
    { requirement: "greets", outcome: "passed" },
    { requirement: "no-password", outcome: "failed", turn: 2 },
  ]);
}

/** A baresip that plays `side`.wav, and records the call into its own folder. */
function writeBaresip(folder, side, { sipPort, rtpPort, codec, account = "" }) {
  mkdirSync(join(folder, side), { recursive: true });
  const lines = [
    ...[`sip_listen 127.0.0.1:${sipPort}`, `rtp_ports ${rtpPort}-${rtpPort + 9}`, "net_interface 127.0.0.1"],
    ...[
      "dns_server 127.0.0.1:53",
      `audio_source aufile,${side}.wav`,
      "audio_player aubridge,nil",
      "audio_alert aubridge,nil",
    ],
    ...[`snd_path ${side}`, "opus_stereo no", "opus_sprop_stereo no", "module_path /usr/lib/baresip/modules"],
    ...["g711", "g722", "opus", "srtp", "aufile", "aubridge", "sndfile"].map((name) => `module ${name}.so`),
    ...["module_tmp account.so", "module_app menu.so"],
  ];
  writeFileSync(join(folder, side, "config"), `${lines.join("\n")}\n`);
  const settings = `regint=0;answermode=auto;audio_codecs=${codec};${account}`;
  writeFileSync(join(folder, side, "accounts"), `<sip:${side}@127.0.0.1>;${settings}\n`);
}

/** SIPp's own `uac`, speaking from a file. With `keys`, it then plays its recorded key presses. */
async function sippCaller(folder, keys) {
  await ffmpeg(folder, `-y -i caller.wav -t ${LENGTH_MS / 1000} -f mulaw caller.raw`);
  const { stdout } = await run("sipp", ["-sd", "uac"]).catch((exit) => exit);
  const act = (action, thenMs) => `<nop><action><exec ${action}/></action></nop><pause milliseconds="${thenMs}"/>`;
  const presses = keys.map((key) => act(`play_pcap_audio="/usr/share/sip-tester/dtmf_2833_${key}.pcap"`, 1200));
  const scenario = stdout
    .replace("RTP/AVP 0", "RTP/AVP 0 101\n a=rtpmap:101 telephone-event/8000")
    .replace("sip:sipp@", "sip:+14155550132@")
    .replace("<pause/>", [act('rtp_stream="caller.raw,1,0"', LENGTH_MS), ...presses].join(""));
  writeFileSync(join(folder, "caller.xml"), scenario);
  return "sipp -sf caller.xml -m 1 -s agent -i 127.0.0.1 -p 5070 -bind_local -ci 127.0.0.1 -mi 127.0.0.1 -mp 20010 -nostdin 127.0.0.1:5060";
}

/**
 * Holds the conversation between a baresip agent and SIPp, or another baresip, and leaves `call.pcap`. It all runs in a
 * network namespace of its own, so the ports are free and tcpdump sees nothing else.
 */
export async function captureCall(
  folder,
  { caller = "sipp", codec = "PCMU", account, via = "", device = "lo", keys = [] } = {},
) {
  writeBaresip(folder, "agent", { sipPort: 5060, rtpPort: 20_000, codec, account });
  writeBaresip(folder, "caller", { sipPort: 5070, rtpPort: 20_010, codec, account });
  const dial =
    caller === "sipp"
      ? await sippCaller(folder, keys)
      : `baresip -4 -f caller -t ${LENGTH_MS / 1000 + 2} -e '/dial sip:agent@127.0.0.1:5060${via}'`;
  const script = `
    until_in() { for _ in $(seq 600); do grep -aq "$1" "$2" && return; sleep 0.1; done; cat ./*.log; exit 1; }
    ip link set lo up || exit 1
    tcpdump -i ${device} -U -w - 'host 127.0.0.1 and (port 5060 or udp portrange 20000-20019)' >call.pcap 2>tcpdump.log &
    tcpdump=$!
    stdbuf -oL baresip -4 -f agent >agent.log 2>&1 &
    agent=$!
    trap 'kill $tcpdump $agent; wait' EXIT
    until_in listening tcpdump.log
    until_in ready agent.log
    timeout 120 ${dial} >caller.log 2>&1
    until_in 'CSeq: [0-9]* BYE' call.pcap`;
  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  await run("unshare", [...asRoot, "--net", "sh", "-c", script], folder).catch(({ stdout, stderr }) => {
    throw new Error(`The call was not captured:\n${stdout}${stderr}`);
  });
}
