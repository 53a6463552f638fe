// Servers that speak the wire protocols of the speech services, for the services' own SDKs to call.
import { once } from "node:events";
import { createServer, STATUS_CODES } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { joinSamples, silence } from "../../../rig/audio/clip.ts";
import { decodeMonoWav, encodeWav } from "../../../rig/audio/wav.ts";
import { tone } from "../../../rig/conduct/tone-speech.testing.ts";

export const KEY = "k3y-of-the-speech-account";
export const HEARD = "Your order has been shipped.";
const RATE = 24_000;

/** A quiet hum of 1 s at the voice's own pace, with silence on each side, as a service leaves it. */
export function hum({ rate = 1 } = {}) {
  const pad = silence(300, RATE).samples;
  return { sampleRate: RATE, samples: joinSamples([pad, tone(200, 1000 / rate, RATE, 500), pad]) };
}

/**
 * `faults` are used up, one for each request: a status, `{ status, retryAfter }`, or one of "stall" (no answer at
 * all), "stall-midway", "drop" and "close" (a clean close, too early). `fault` stands once they are gone.
 */
export async function standIn(provider, { hear = async (_clip) => HEARD, speak = async (asked) => hum(asked) } = {}) {
  const service = { requests: [], faults: [], fault: undefined, sockets: new Set(), paths: [], hear, speak };
  const receive = (request, key) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const asked = { path: url.pathname, query: Object.fromEntries(url.searchParams), headers: request.headers };
    service.requests.push(asked);
    const fault = key === KEY ? (service.faults.shift() ?? service.fault) : 401;
    return { asked, fault: typeof fault === "number" ? { status: fault } : fault };
  };
  const server = createServer(async (request, response) => {
    const scheme = provider === "deepgram" ? "Token " : "Bearer ";
    const { asked, fault } = receive(request, request.headers.authorization?.split(scheme)[1]);
    const body = await buffer(request).catch(() => undefined);
    if (!body || fault === "stall") return;
    const refuse = (status, message, headers = {}) => {
      const error = provider === "deepgram" ? { err_code: "ERROR", err_msg: message } : { error: { message } };
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(error));
    };
    // Some services quote the key that they were given.
    if (fault?.status) return refuse(fault.status, `No, ${request.headers.authorization}`, headersOf(fault));
    const answer = await REST[asked.path]?.(service, asked, body);
    if (!answer) return refuse(REST[asked.path] ? 400 : 404, "No such model or voice.");
    response.writeHead(200, { "content-type": answer.type });
    if (!fault) return response.end(answer.bytes);
    response.write(answer.bytes.subarray(0, answer.bytes.length / 2), () => fault === "drop" && response.destroy());
  });
  const upgrader = new WebSocketServer({ noServer: true });
  server.on("upgrade", (request, socket, head) => {
    const { asked, fault } = receive(request, request.headers["ocp-apim-subscription-key"]);
    if (fault === "stall") return socket.on("end", () => socket.destroy()).resume();
    if (!fault?.status) return upgrader.handleUpgrade(request, socket, head, (ws) => azure(service, asked, ws, fault));
    const headers = Object.entries(headersOf(fault)).map(([name, value]) => `${name}: ${value}\r\n`);
    socket.end(
      `HTTP/1.1 ${fault.status} ${STATUS_CODES[fault.status]}\r\n${headers.join("")}Content-Length: 0\r\n\r\n`,
    );
  });
  server.on("connection", (socket) => {
    service.sockets.add(socket);
    socket.on("close", () => service.sockets.delete(socket)).on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of service.sockets) socket.destroy();
    server.close();
  });
  return Object.assign(service, {
    settings: { provider, url: `http://127.0.0.1:${server.address().port}`, apiKey: KEY },
  });
}

const headersOf = ({ retryAfter }) => (retryAfter === undefined ? {} : { "retry-after": retryAfter });
const json = (value) => ({ type: "application/json", bytes: Buffer.from(JSON.stringify(value)) });
const pcm = ({ samples }) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);

function heard(service, asked, clip, language) {
  Object.assign(asked, { clip, language });
  return service.hear(clip, language);
}

function spoken(service, asked, line) {
  Object.assign(asked, line);
  return /nobody/i.test(line.voice) ? undefined : service.speak(line);
}

const REST = {
  async "/v1/listen"(service, asked, body) {
    const transcript = await heard(service, asked, decodeMonoWav(body), asked.query.language);
    return json({
      metadata: {},
      results: { channels: [{ alternatives: [{ transcript, confidence: 0.9, words: [] }] }] },
    });
  },
  async "/v1/speak"(service, asked, body) {
    const { model, speed = 1, encoding, container, sample_rate } = asked.query;
    if (encoding !== "linear16" || container !== "none" || sample_rate !== `${RATE}`) return undefined;
    if (speed < 0.7 || speed > 1.5 || (asked.query.speed && !/-(?:en|es)$/.test(model))) return undefined;
    const clip = await spoken(service, asked, { text: JSON.parse(body).text, voice: model, rate: Number(speed) });
    return clip && { type: "audio/l16;rate=24000", bytes: pcm(clip) };
  },
  async "/v1/audio/transcriptions"(service, asked, body) {
    const form = await new Response(body, { headers: { "content-type": asked.headers["content-type"] } }).formData();
    if (!form.get("model") || !form.get("file").name.endsWith(".wav")) return undefined;
    const clip = decodeMonoWav(new Uint8Array(await form.get("file").arrayBuffer()));
    return json({ text: await heard(service, asked, clip, form.get("language")) });
  },
  async "/v1/audio/speech"(service, asked, body) {
    const { input, voice, speed = 1, response_format } = JSON.parse(body);
    const clip = response_format === "wav" && (await spoken(service, asked, { text: input, voice, rate: speed }));
    if (!clip) return undefined;
    // A streamed file's header does not know its length.
    const bytes = Buffer.from(encodeWav(clip.sampleRate, [clip.samples]))
      .fill(255, 4, 8)
      .fill(255, 40, 44);
    return { type: "audio/wav", bytes };
  },
};

function azure(service, asked, socket, fault) {
  const audio = [];
  socket.on("message", async (data, isBinary) => {
    const bodyAt = isBinary ? 2 + data.readUInt16BE(0) : data.indexOf("\r\n\r\n") + 4;
    const header = (name) =>
      new RegExp(`^${name}: ?(.*?)\r?$`, "im").exec(data.subarray(isBinary ? 2 : 0, bodyAt))?.[1];
    const body = data.subarray(bodyAt);
    const head = (path) => `X-RequestId:${header("X-RequestId")}\r\nPath:${path}\r\n`;
    const send = (path, value) =>
      socket.send(`${head(path)}Content-Type:application/json\r\n\r\n${JSON.stringify(value)}`);
    const finish = (rest) => {
      if (fault === "drop") socket.ping(undefined, undefined, () => socket.terminate());
      if (fault === "close") socket.close(1000);
      if (fault) return;
      rest();
      send("turn.end", {});
    };
    service.paths.push(header("Path"));
    if (header("Path") === "audio" && body.length > 0) audio.push(body);
    else if (header("Path") === "audio" && audio.length > 0) {
      const [wavHeader, ...chunks] = audio.splice(0);
      const samples = new Int16Array(new Uint8Array(Buffer.concat(chunks)).buffer);
      const text = await heard(
        service,
        asked,
        { sampleRate: wavHeader.readUInt32LE(24), samples },
        asked.query.language,
      );
      const [first, ...rest] = text.split(" ");
      const phrase = (DisplayText) =>
        send("speech.phrase", {
          RecognitionStatus: DisplayText ? "Success" : "NoMatch",
          DisplayText,
          Offset: 0,
          Duration: 1,
        });
      send("turn.start", { context: { serviceTag: "tag" } });
      phrase(first);
      finish(() => phrase(rest.join(" ")));
    } else if (header("Path") === "ssml") {
      const [, voice, rate, text] = /<voice name="(.*?)"><prosody rate="(.*?)">([^<]*)</.exec(body);
      const plain = text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
      const clip = await spoken(service, asked, { text: plain, voice, rate: Number(rate) });
      if (!clip) return socket.close(1007, `Unsupported voice ${voice}.`);
      const frame = Buffer.from(`..${head("audio")}X-StreamId:stream\r\n`);
      frame.writeUInt16BE(frame.length - 2);
      send("turn.start", { context: { serviceTag: "tag" } });
      send("response", { audio: { streamId: "stream" } });
      socket.send(Buffer.concat([frame, pcm(clip).subarray(0, 4000)]));
      finish(() => socket.send(Buffer.concat([frame, pcm(clip).subarray(4000)])));
    }
  });
}
