// An adapter as a user would write it, for an agent that speaks JSON and samples over a WebSocket.
import { once } from "node:events";
import WebSocket from "ws";

/** @type {import("sidetone").Adapter<{ url: string }>} */
export default async function connect(call) {
  const socket = new WebSocket(call.options.url, { headers: { "X-Call": call.id, "X-From": call.from } });
  call.signal.addEventListener("abort", () => socket.close());
  socket.on("error", call.fail).on("close", call.hangUp);
  socket.on("message", (data, binary) => {
    if (binary) call.audio(new Int16Array(Uint8Array.from(data).buffer));
    else if (String(data) !== "answered") call.text(String(data));
  });
  await once(socket, "message");
  return {
    sendText: (text) => socket.send(text),
    sendAudio: (samples) => socket.send(samples),
    close: () => socket.close(),
  };
}
