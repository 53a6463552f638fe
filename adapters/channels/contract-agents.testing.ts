import { onTestFinished } from "vitest";
import { systemClock as clock } from "../clock/system-clock.ts";
import { Listener, VOICES } from "./contract.testing.ts";
import { httpProtocol } from "./http/protocol.ts";
import { answerOffer } from "./offer/answer.ts";
import { offerProtocol } from "./offer/protocol.ts";
import { openAiChatProtocol } from "./openai-chat/protocol.ts";
import { answerPcm } from "./pcm/answer.ts";
import { pcmProtocol } from "./pcm/protocol.ts";
import { serve } from "./servers.testing.ts";
import { listenForSip } from "./sip/answer.ts";
import { dialSip } from "./sip/dial.ts";
import { sipProtocol } from "./sip/protocol.ts";
import { sipAnswerProtocol } from "./sip-answer/protocol.ts";
import { answerTwilio } from "./twilio/answer.ts";
import { twilioProtocol } from "./twilio/protocol.ts";
import { webPhoneProtocol } from "./web-phone/protocol.ts";
import { listenAsPbx } from "./web-phone/web-phone.testing.ts";

/** Channels, and how to stand an agent up behind each. One with a stand-in of its own calls `keepsTheContract` beside it. */
export const CHANNELS = [
  {
    name: "openai-chat",
    protocol: openAiChatProtocol,
    rung: "text",
    agentHangsUp: false,
    listen: overText({}, (content) => ({ choices: [{ message: { content } }] })),
  },
  {
    name: "http",
    protocol: httpProtocol,
    rung: "text",
    listen: overText({ request: { messages: "{messages}" }, reply: "say", ended: "end" }, (say, end) => ({ say, end })),
  },
  { name: "pcm, spoken", protocol: pcmProtocol, rung: "spoken", listen: overSocket(answerPcm, "ws") },
  { name: "pcm, audio", protocol: pcmProtocol, rung: "audio", listen: overSocket(answerPcm, "ws") },
  { name: "twilio, direct", protocol: twilioProtocol, rung: "audio", listen: overSocket(answerTwilio, "ws") },
  { name: "twilio, webhook", protocol: twilioProtocol, rung: "audio", listen: overSocket(answerTwilio, "http") },
  { name: "sip", protocol: sipProtocol, rung: "sip", listen: overSip },
  { name: "sip-answer", protocol: sipAnswerProtocol, rung: "sip", listen: callingBack },
  { name: "offer", protocol: offerProtocol, rung: "webrtc", listen: overWebhook(answerOffer) },
  { name: "web-phone", protocol: webPhoneProtocol, rung: "webrtc", listen: (agent) => listenAsPbx(agent.onCall) },
];

// No answer keeps its connection alive, so that a socket left open is the channel's own.
const CLOSE = { Connection: "close" };

function overText(settings, answerOf) {
  return async (agent) => {
    const onRequest = ({ headers }, response, body) => {
      agent.rings++;
      if (agent.will === "reject") return response.writeHead(503, CLOSE).end();
      const listener = new Listener();
      listener.read(JSON.parse(body).messages.at(-1).content);
      const respond = (text, ended) =>
        response.headersSent || response.writeHead(200, CLOSE).end(JSON.stringify(answerOf(text, ended)));
      const call = {
        callId: headers["x-sidetone-call"],
        from: headers["x-sidetone-from"],
        heard: listener.voices,
        say: (voice) => respond(VOICES[voice].text, false),
        hangUp: () => respond("", true),
      };
      response.on("close", () => response.headersSent || Object.assign(call, { ended: "hung-up" }));
      agent.calls.push(call);
    };
    const { host, close } = await serve({ onRequest });
    return { settings: { ...settings, url: `http://${host}/chat` }, close };
  };
}

function overSocket(answer, scheme) {
  return async (agent) => {
    const twiml = ({ headers }, response) => {
      const stream = `<Connect><Stream url="ws://${headers.host}/media"/></Connect>`;
      response.writeHead(200, CLOSE).end(`<Response>${agent.will === "reject" ? "<Reject/>" : stream}</Response>`);
    };
    const onSocket = (socket, request) => answer(socket, request, clock).then(agent.onCall);
    // An accepted socket is an answered call, so ringing is a request that gets no response.
    const handlers = agent.will === "ring" ? { onRequest: () => agent.rings++ } : { onRequest: twiml, onSocket };
    const { host, close } = await serve(handlers);
    return { settings: { url: `${scheme}://${host}/call` }, close };
  };
}

async function overSip(agent) {
  const listener = await listenForSip({ host: "127.0.0.1", port: 0, clock }, agent.onCall);
  onTestFinished(() => listener.close());
  return {
    settings: { uri: `sip:agent@127.0.0.1:${listener.port}` },
    listeningSockets: 1,
    close: () => listener.close(),
  };
}

/** To answer is to dial the rig. To turn the call down is never to. */
async function callingBack(agent) {
  const onRequest = (_, response, body) => {
    const { uri, callId, from } = JSON.parse(body);
    const context = { clock, signal: new AbortController().signal };
    const answer = () => dialSip({ rung: "sip", callId, from, settings: { uri } }, context);
    response.writeHead(202, CLOSE).end();
    agent.onCall({ callId, from, answer, reject() {} });
  };
  const { host, close } = await serve({ onRequest });
  const json = { uri: "{uri}", callId: "{callId}", from: "{number}" };
  return {
    settings: { url: `http://${host}/calls`, json, ...(agent.will === "reject" && { callWithin: "3s" }) },
    close,
  };
}

export function overWebhook(answerRequest) {
  return async (agent) => {
    const onRequest = async ({ method, headers, url }, response, body) => {
      const request = new Request(`http://${headers.host}${url}`, { method, headers, body });
      const answer = await answerRequest(request, clock, agent.onCall);
      response.writeHead(answer.status, { ...Object.fromEntries(answer.headers), ...CLOSE }).end(await answer.text());
    };
    const { host, close } = await serve({ onRequest });
    return { settings: { url: `http://${host}/call` }, close };
  };
}
