import { ring } from "../contract.testing.ts";
import { farEnd, KEY } from "../hosted/stand-in.testing.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { serve } from "../servers.testing.ts";

export const SETTINGS = { agent: { think: { provider: { type: "open_ai", model: "gpt-4o-mini" } } } };

/** Speaks Deepgram's Voice Agent protocol for `agent`. */
export async function listenAsDeepgram(agent, rung = "audio") {
  const ends = [];
  const onSocket = (socket, { headers }) => {
    const reader = new SampleReader();
    const fail = (code, description) => {
      end.send({ type: "Error", code, description });
      socket.close(1011);
    };
    let post;
    const begin = ({ audio }) =>
      ring(agent, {
        rung,
        callId: headers["x-sidetone-call"],
        from: headers["x-sidetone-from"],
        sampleRate: audio.input.sample_rate,
        accept: () => end.send({ type: "SettingsApplied" }),
        reject: () => fail("INTERNAL_SERVER_ERROR", "No worker is free."),
        sendAudio: (samples) => socket.send(bytesOf(samples)),
        sendText: (content) => end.send({ type: "ConversationText", role: "assistant", content }),
        hangUp: () => socket.close(1000),
      });
    const end = farEnd(socket, (message) => {
      if (message.closed) post?.({ type: "ended", how: message.closed === 1000 ? "hung-up" : "lost" });
      else if (message.type === "Settings") post = begin(message);
      else if (!post) fail("NON_SETTINGS_MESSAGE_BEFORE_SETTINGS", "Send Settings first.");
      else if (Buffer.isBuffer(message)) post({ type: "stream", samples: reader.read(message) });
      else if (message.type === "InjectUserMessage") post({ type: "text", text: message.content });
    });
    ends.push(Object.assign(end, { headers, fail: (reason) => fail("INTERNAL_SERVER_ERROR", reason) }));
    end.send({ type: "Welcome", request_id: "fc553ec9-5874-49ca-a47c-b670d525a4b1" });
  };
  const { host, close } = await serve({ onSocket });
  return { settings: { url: `ws://${host}/v1/agent/converse`, apiKey: KEY, settings: SETTINGS }, close, ends };
}
