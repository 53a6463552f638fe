import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { freeUdpPort, startPeer } from "./peers.testing.ts";

/** baresip also takes the TCP port of that number, and the next for TLS. The one after is for its control. */
async function freeSipPort() {
  for (;;) {
    const port = await freeUdpPort();
    const servers = [0, 1, 2].map((offset) => createServer().listen(port + offset, "127.0.0.1"));
    const tries = await Promise.allSettled(servers.map((server) => once(server, "listening")));
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
    if (tries.every(({ status }) => status === "fulfilled")) return port;
  }
}

/** It answers every call. `control` sends a command, and `events` gathers what it reports. */
export async function startBaresip(folder, { config, modules, account }) {
  const port = await freeSipPort();
  const controlPort = port + 2;
  const lines = [
    `sip_listen 127.0.0.1:${port}`,
    `ctrl_tcp_listen 127.0.0.1:${controlPort}`,
    "net_interface 127.0.0.1",
    "dns_server 127.0.0.1:53",
    "audio_alert aubridge,nil",
    ...config,
    "module_path /usr/lib/baresip/modules",
    ...["g711", "aubridge", ...modules].map((name) => `module ${name}.so`),
    "module_tmp account.so",
    "module_app menu.so",
    "module_app ctrl_tcp.so",
  ];
  await writeFile(join(folder, "config"), `${lines.join("\n")}\n`);
  await writeFile(join(folder, "accounts"), `<sip:agent@127.0.0.1>;regint=0;answermode=auto;${account}\n`);
  const peer = await startPeer("baresip", ["-4", "-f", folder], { cwd: folder, port });

  const open = async () => {
    const socket = connect(controlPort, "127.0.0.1");
    await once(socket, "connect");
    return socket.setEncoding("latin1").on("error", () => {});
  };
  const socket = await vi.waitFor(open, { timeout: 60_000 });
  onTestFinished(() => void socket.destroy());
  // Both ways, each message is JSON in a netstring.
  const events = [];
  let unread = "";
  socket.on("data", (text) => {
    unread += text;
    for (;;) {
      const start = unread.indexOf(":") + 1;
      const end = start + Number.parseInt(unread, 10);
      if (!(start > 0 && end < unread.length)) return;
      events.push(JSON.parse(unread.slice(start, end)));
      unread = unread.slice(end + 1);
    }
  });
  const control = (command, params) => {
    const json = JSON.stringify({ command, params });
    socket.write(`${json.length}:${json},`);
  };
  return { uri: `sip:agent@127.0.0.1:${port}`, peer, events, control };
}

/** It decodes what it hears, and encodes it again as its own speech. */
export async function startEchoingBaresip(folder) {
  const baresip = await startBaresip(folder, {
    config: ["audio_source aubridge,loop0", "audio_player aubridge,loop0"],
    modules: ["g722"],
    account: "audio_codecs=PCMU,PCMA,G722/16000/1",
  });
  let loops = 0;
  // A hold or a new codec restarts its speaker, which unplugs the loop. Plugging in another leaves its RTP alone.
  const replug = () => {
    loops++;
    for (const end of ["auplay", "ausrc"]) baresip.control(end, `aubridge,loop${loops}`);
  };
  return { ...baresip, replug };
}
