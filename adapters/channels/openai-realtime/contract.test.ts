import { describe } from "vitest";
import { ring } from "../contract.testing.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { serve } from "../servers.testing.ts";
import { openAiRealtimeProtocol as protocol } from "./protocol.ts";
import { sessionOn, takeOffer } from "./servers.testing.ts";

const identityIn = ({ headers }) => ({ callId: headers["x-sidetone-call"], from: headers["x-sidetone-from"] });
const settingsAt = (host) => ({ url: `http://${host}/v1`, apiKey: "sk-test", greets: false });

const overSocket = (rung) => async (agent) => {
  const onSocket = (socket, upgrade) => {
    const session = sessionOn(socket);
    const responding = () => session.responding || session.begin();
    const post = ring(agent, {
      rung,
      ...identityIn(upgrade),
      sampleRate: 24_000,
      accept: () => session.open(),
      reject: () => session.emit({ type: "error", error: { type: "server_error", message: "Overloaded." } }),
      hangUp: () => socket.close(1000),
      sendAudio(samples) {
        if (samples.every((sample) => sample === 0)) return;
        responding();
        session.audio(bytesOf(samples));
      },
      sendText(text) {
        responding();
        session.write(text);
        session.finish();
      },
    });
    const reader = new SampleReader();
    session.onAudio = (bytes) => post({ type: "stream", samples: reader.read(bytes) });
    // A model reads the text when it is asked to respond.
    session.onText = (text) => (session.onResponse = () => post({ type: "text", text }));
    socket.on("close", (code) => post({ type: "ended", how: code === 1000 ? "hung-up" : "lost" }));
  };
  const { host, close } = await serve({ onSocket });
  return { settings: settingsAt(host), close };
};

async function overWebRtc(agent) {
  const onRequest = async (request, response, body) => {
    const { peer, answer } = await takeOffer(body, response);
    const reject = () => peer.close().then(() => response.writeHead(503, { Connection: "close" }).end());
    agent.onCall({ rung: "webrtc", ...identityIn(request), answer, reject });
  };
  const { host, close } = await serve({ onRequest });
  return { settings: settingsAt(host), close };
}

describe.each([
  ...["text", "spoken", "audio"].map((rung) => ({ protocol, rung, listen: overSocket(rung) })),
  { protocol, rung: "webrtc", listen: overWebRtc },
])("openai-realtime, $rung", (channel) => keepsTheContract({ ...channel, refusalIs: "provider" }));
