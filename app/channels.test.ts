import { createSocket } from "node:dgram";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { memoryTape } from "../rig/ports/tape.ts";
import { Channels } from "./channels.ts";

/** Challenges an INVITE, and is busy when it comes again with credentials. */
async function busyTrunk() {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  onTestFinished(() => void socket.close());
  socket.on("message", (bytes, from) => {
    const request = bytes.toString();
    if (!request.startsWith("INVITE")) return;
    const echoed = request.match(/^(?:Via|From|To|Call-ID|CSeq):.*/gm).join("\r\n");
    const start = /^Proxy-Authorization/m.test(request)
      ? "486 Busy Here"
      : '407 Who\r\nProxy-Authenticate: Digest realm="r", nonce="n"';
    socket.send(`SIP/2.0 ${start}\r\n${echoed}\r\nContent-Length: 0\r\n\r\n`, from.port, from.address);
  });
  await once(socket, "listening");
  return socket.address().port;
}

test("a refused call's packets come back from the media thread, with no secret in them", async () => {
  const channels = new Channels({ WHO: "orders9", PASSWORD: "hunter22" });
  onTestFinished(() => channels.close());
  const uri = `sip:\${WHO}@127.0.0.1:${await busyTrunk()}`;
  const settings = { uri, username: "rig", password: "${PASSWORD}", srtp: true, headers: { "X-Pin": "42" } };
  const channel = await channels.prepare({
    name: "sip",
    rung: "sip",
    protocol: "sip",
    address: uri,
    local: true,
    settings,
  });
  let captured;

  const opening = channel.open(
    { callId: "c", from: "+15550100" },
    { line: {}, seed: 1 },
    new AbortController().signal,
    { tape: memoryTape(), onWhole: (read) => (captured = read()) },
  );

  await expect(opening).rejects.toMatchObject({ code: "rejected" });
  const titles = new Set(captured.network.sip.map(({ title }) => title));
  expect([...titles]).toEqual(["INVITE", "407 Who (INVITE)", "ACK", "486 Busy Here (INVITE)"]);
  for (const kept of [captured.network.sip.map(({ text }) => text).join(""), Buffer.from(captured.pcap).toString()]) {
    expect(kept).toContain('response="***"');
    expect(kept).not.toMatch(/orders9|hunter22|X-Pin: 42|inline:[^*]|response="[^*]/);
  }
});
