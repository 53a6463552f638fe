import { ring } from "../contract.testing.ts";
import { farEnd, JSON_HEADERS, KEY } from "../hosted/stand-in.testing.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { serve } from "../servers.testing.ts";

/** Speaks the protocol of ElevenLabs Agents for `agent`. It converts no audio, whatever `formats` it announces. */
export async function listenAsElevenLabs(agent, rung = "audio", formats = {}) {
  const ends = [];
  const onRequest = ({ headers }, response) => {
    const signed_url = `ws://${headers.host}/v1/convai/conversation?agent_id=agent_1&conversation_signature=cvtkn_1`;
    response.writeHead(200, JSON_HEADERS).end(JSON.stringify({ signed_url }));
  };
  const onSocket = (socket, { url }) => {
    const reader = new SampleReader();
    const tell = (type, details) => end.send({ type, [`${type}_event`]: details });
    const metadata = { agent_output_audio_format: "pcm_16000", user_input_audio_format: "pcm_16000", ...formats };
    let post;
    const begin = ({ dynamic_variables: variables = {} }) =>
      ring(agent, {
        rung,
        callId: variables.sidetoneCall,
        from: variables.sidetoneFrom,
        sampleRate: 16_000,
        accept: () => tell("conversation_initiation_metadata", { conversation_id: "conv_1", ...metadata }),
        reject: () => socket.close(1011, "No worker is free."),
        sendAudio: (samples) =>
          tell("audio", { audio_base_64: bytesOf(samples).toString("base64"), event_id: end.eventId }),
        sendText: (text) => tell("agent_response", { agent_response: text, event_id: end.eventId }),
        hangUp: () => socket.close(1000),
      });
    const end = farEnd(socket, (message) => {
      const { closed, type, user_audio_chunk: chunk } = message;
      if (closed) post?.({ type: "ended", how: closed === 1000 ? "hung-up" : "lost" });
      else if (type === "conversation_initiation_client_data") post = begin(message);
      else if (chunk) post({ type: "stream", samples: reader.read(Buffer.from(chunk, "base64")) });
      else if (type === "user_message") post({ type: "text", text: message.text });
    });
    ends.push(Object.assign(end, { url, tell, eventId: 1, fail: (reason) => socket.close(1011, reason) }));
  };
  const { host, close, requests } = await serve({ onRequest, onSocket });
  return { settings: { url: `http://${host}`, apiKey: KEY, agentId: "agent_1" }, close, ends, requests };
}
