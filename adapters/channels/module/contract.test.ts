import { fileURLToPath } from "node:url";
import { describe } from "vitest";
import { ring } from "../contract.testing.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { serve } from "../servers.testing.ts";
import { moduleProtocol as protocol } from "./protocol.ts";

const path = fileURLToPath(new URL("socket-adapter.testing.mjs", import.meta.url));

const listenOn = (rung) => async (agent) => {
  const onSocket = (socket, { headers }) => {
    const post = ring(agent, {
      ...{ rung, callId: headers["x-call"], from: headers["x-from"], sampleRate: 16_000 },
      accept: () => socket.send("answered"),
      sendAudio: (samples) => socket.send(samples),
      sendText: (text) => socket.send(text),
      hangUp: () => socket.close(),
      reject: () => socket.close(),
    });
    socket.on("close", () => post({ type: "ended", how: "hung-up" }));
    socket.on("message", (data, binary) =>
      post(
        binary
          ? { type: "stream", samples: new Int16Array(Uint8Array.from(data).buffer) }
          : { type: "text", text: String(data) },
      ),
    );
  };
  const { host, close } = await serve({ onSocket });
  return { settings: { path, options: { url: `ws://${host}` } }, close };
};

describe.each(protocol.rungs)("a user's adapter on %s", (rung) => {
  keepsTheContract({ protocol, rung, listen: listenOn(rung) });
});
