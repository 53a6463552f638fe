import { expect, onTestFinished } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { CALL, until } from "../servers.testing.ts";

export const KEY = "sk_0123456789abcdef0123";
/** No answer keeps its connection alive, so that a socket left open is the channel's own. */
export const JSON_HEADERS = { Connection: "close", "Content-Type": "application/json" };

/** Answers every call and says nothing, for a test that sends the platform's messages itself. */
export const quietAgent = () => ({ will: "answer", rings: 0, onCall: (incoming) => incoming.answer() });

/** The platform's end of one socket. `received` has what the rig sent, and last how it closed. */
export function farEnd(socket, onMessage) {
  const end = { socket, received: [], send: (event) => socket.send(JSON.stringify(event)) };
  end.of = (type) => end.received.filter((message) => message.type === type);
  const take = (message) => {
    end.received.push(message);
    onMessage(message);
  };
  socket.on("error", () => {});
  socket.on("message", (data, binary) => take(binary ? data : JSON.parse(data)));
  socket.on("close", (code) => take({ closed: code }));
  return end;
}

/** A text leg in virtual time, with its events so far. */
export async function textCall(protocol, settings) {
  const clock = new VirtualClock();
  const open = await (protocol.loadText ?? protocol.load)();
  const target = { ...CALL, rung: "text", settings: protocol.settings.parse(settings) };
  return following(await open(target, { clock, signal: new AbortController().signal }), clock);
}

export function following(leg, clock) {
  const events = [];
  const ended = (async () => {
    for await (const event of leg.events) events.push(event);
    return events.at(-1);
  })();
  onTestFinished(() => leg.close());
  const of = (type) => events.filter((event) => event.type === type);
  const answers = () => of("agent-text").map(({ text }) => text);
  return { leg, clock, events, ended, of, answers, say: (text) => leg.act({ type: "text", text }) };
}

/** Resolves once the rig has read all that the far end has sent so far, and the far end all that the rig has. */
export async function delivered({ socket }) {
  await new Promise((resolve) => socket.once("pong", resolve).ping());
}

export const first = (items) => until(() => items()[0] ?? expect.unreachable("Nothing has come yet."));

/** Lets virtual time pass, slowly enough for the far end to answer the rig's pings. */
export async function wait(clock, end, lengthMs) {
  for (let passedMs = 0; passedMs < lengthMs; passedMs += 1000) {
    await clock.advance(1000);
    await delivered(end);
    await delivered(end);
  }
}
