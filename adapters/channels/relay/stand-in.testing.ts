import { ring } from "../contract.testing.ts";
import { farEnd } from "../hosted/stand-in.testing.ts";
import { serve } from "../servers.testing.ts";

/** A ConversationRelay application for `agent`, which streams a word at a time. `attributes` are its TwiML's. */
export async function listenAsRelayAgent(agent, scheme = "ws", attributes = 'dtmfDetection="true"') {
  const ends = [];
  const onRequest = ({ headers }, response) => {
    const noun = `<ConversationRelay url="ws://${headers.host}/relay?shop=7" ${attributes}><Parameter name="tier" value="gold"/></ConversationRelay>`;
    response.writeHead(200, { Connection: "close" }).end(`<Response><Connect>${noun}</Connect></Response>`);
  };
  const onSocket = (socket, { url, headers }) => {
    let post;
    const begin = ({ from, customParameters }) =>
      ring(agent, {
        rung: "text",
        callId: customParameters.sidetoneCall,
        from,
        reject: () => socket.close(1013),
        sendText(text) {
          for (const token of text.split(/(?= )/)) end.send({ type: "text", token, last: false });
          end.send({ type: "text", token: "", last: true });
        },
        hangUp: () => end.send({ type: "end" }),
      });
    const end = farEnd(socket, (message) => {
      if (message.closed) post?.({ type: "ended", how: message.closed === 1000 ? "hung-up" : "lost" });
      else if (message.type === "setup") post = begin(message);
      else if (message.type === "prompt") post({ type: "text", text: message.voicePrompt });
      else if (message.type === "dtmf") post({ type: "key", key: message.digit });
    });
    ends.push(Object.assign(end, { url, headers }));
  };
  const { host, close, requests } = await serve({ onRequest, onSocket });
  return { settings: { url: `${scheme}://${host}/call` }, close, ends, requests, host };
}
