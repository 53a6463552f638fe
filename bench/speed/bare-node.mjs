// The least that Node can spend on a call: a timer and a socket that sends one unchanging packet, and drops what it is sent.
import { createSocket } from "node:dgram";
import { once } from "node:events";

const FRAME_MS = 20;
const [calls, firstPort, firstFarPort] = process.argv.slice(2).map(Number);
const packet = Buffer.alloc(172);

for (let call = 0; call < calls; call++) {
  const socket = createSocket("udp4").on("error", () => {});
  await once(socket.on("message", () => {}).bind(firstPort + call, "127.0.0.1"), "listening");
  let dueMs = performance.now() + (FRAME_MS * call) / calls;
  const send = () => {
    socket.send(packet);
    dueMs += FRAME_MS;
    setTimeout(send, Math.ceil(dueMs - performance.now()));
  };
  socket.connect(firstFarPort + call, "127.0.0.1", send);
}
