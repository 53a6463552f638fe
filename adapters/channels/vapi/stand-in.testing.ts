import { ring } from "../contract.testing.ts";
import { farEnd, JSON_HEADERS, KEY } from "../hosted/stand-in.testing.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { serve } from "../servers.testing.ts";

/** Speaks Vapi's WebSocket transport for `agent`. `changed` alters the call that it makes. */
export async function listenAsVapi(agent, rung = "audio", changed = (call) => call) {
  const [calls, ends] = [[], []];
  const onRequest = ({ headers, url }, response, body) => {
    if (url !== "/call") return response.writeHead(200, JSON_HEADERS).end("{}");
    if (agent.will !== "answer")
      return ++agent.rings && agent.will === "reject" && response.writeHead(503, JSON_HEADERS).end();
    const id = String(calls.push(JSON.parse(body)) - 1);
    const transport = { provider: "vapi.websocket", websocketCallUrl: `ws://${headers.host}/${id}/transport` };
    const call = { id, status: "queued", transport, monitor: { controlUrl: `http://${headers.host}/${id}/control` } };
    response.writeHead(201, JSON_HEADERS).end(JSON.stringify(changed(call)));
  };
  const onSocket = (socket, { url }) => {
    const { assistantOverrides, transport } = calls[Number(url.split("/")[1])];
    const { metadata } = assistantOverrides;
    const reader = new SampleReader();
    const end = farEnd(socket, (message) => {
      // Only the request ends the call: a socket that closes leaves it running.
      if (message.type === "end-call") post({ type: "ended", how: "hung-up" });
      else if (Buffer.isBuffer(message)) post({ type: "stream", samples: reader.read(message) });
      else if (message.type === "add-message") post({ type: "text", text: message.message.content });
    });
    const finish = (endedReason) => {
      end.send({ type: "status-update", status: "ended", endedReason });
      socket.close(1000);
    };
    const post = ring(agent, {
      rung,
      callId: metadata?.sidetoneCall,
      from: metadata?.sidetoneFrom,
      sampleRate: transport.audioFormat.sampleRate,
      sendAudio: (samples) => socket.send(bytesOf(samples)),
      sendText(input) {
        end.send({ type: "voice-input", input });
        for (const status of ["started", "stopped"]) end.send({ type: "speech-update", role: "assistant", status });
      },
      hangUp: () => finish("assistant-ended-call"),
    });
    ends.push(Object.assign(end, { fail: finish }));
  };
  const { host, close, requests } = await serve({ onRequest, onSocket });
  return {
    settings: { url: `http://${host}`, apiKey: KEY, assistantId: "assistant-1" },
    close,
    ends,
    made: calls,
    requests,
  };
}
