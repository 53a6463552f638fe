import { onTestFinished } from "vitest";
import { joinSamples } from "../../rig/audio/clip.ts";
import { Ear } from "../../rig/media/ear.ts";
import { Speaker } from "../../rig/media/speaker.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import { Mailbox } from "../../rig/ports/mailbox.ts";
import { systemClock } from "../clock/system-clock.ts";

/** Each side of each call has its own words, and its own tone to stand for them in audio. */
export const VOICES = {
  ann: { text: 'Where is "my" order?', hz: 400 },
  bob: { text: "Ça coûte {combien} ?", hz: 700 },
  toAnn: { text: "It has shipped.\nAnything else?", hz: 1100 },
  toBob: { text: "Douze €.", hz: 1700 },
};
const WINDOW_MS = 40;
// A tone outlasts any stall of a loaded machine. Tests end as soon as it is heard.
const TONE_MS = 30_000;

function tone(hz, sampleRate) {
  const wave = (_, index) => 8000 * Math.sin((2 * Math.PI * hz * index) / sampleRate);
  return Int16Array.from({ length: (TONE_MS * sampleRate) / 1000 }, wave);
}

/** Whether the window is loud, and nearly all of its power is at this frequency. */
function holdsTone(window, hz, sampleRate) {
  let [real, imaginary, power] = [0, 0, 0];
  for (const [index, sample] of window.entries()) {
    const phase = (2 * Math.PI * hz * index) / sampleRate;
    real += sample * Math.cos(phase);
    imaginary += sample * Math.sin(phase);
    power += sample ** 2;
  }
  return power / window.length > 2000 ** 2 && (2 * (real ** 2 + imaginary ** 2)) / window.length > 0.9 * power;
}

/** Collects the names of the voices that have reached one end, as words or as tones. */
export class Listener {
  voices = new Set();
  #rest = new Int16Array();

  read(text) {
    this.voices.add(Object.keys(VOICES).find((name) => VOICES[name].text === text) ?? text);
  }

  hear(samples, sampleRate) {
    const size = (WINDOW_MS * sampleRate) / 1000;
    for (this.#rest = joinSamples([this.#rest, samples]); this.#rest.length >= size; ) {
      const window = this.#rest.subarray(0, size);
      for (const [name, { hz }] of Object.entries(VOICES)) if (holdsTone(window, hz, sampleRate)) this.voices.add(name);
      this.#rest = this.#rest.subarray(size);
    }
  }
}

/** The agent's end of a call over any wire. */
export async function pickUp(incoming) {
  const wire = await incoming.answer();
  const listener = new Listener();
  const originMs = systemClock.nowMs();
  const ear = new Ear(wire, systemClock, originMs);
  const speaker = new Speaker(wire, systemClock, originMs, {
    onTick: () => listener.hear(ear.read(), wire.sampleRate),
  });
  const call = {
    callId: incoming.callId,
    from: incoming.from,
    heard: listener.voices,
    keys: "",
    ended: undefined,
    say: (voice) =>
      incoming.rung === "text"
        ? wire.sendText(VOICES[voice].text)
        : speaker.play(tone(VOICES[voice].hz, wire.sampleRate)),
    async hangUp() {
      speaker.close();
      await wire.hangUp();
    },
  };
  wire.listen((input) => {
    if (input.type === "stream" || input.type === "packet") ear.take(input);
    if (input.type === "text") listener.read(input.text);
    if (input.type === "key") call.keys += input.key;
    if (input.type !== "ended") return;
    call.ended = input.how;
    void call.hangUp();
  });
  return call;
}

/** An agent that will `answer` each call, `reject` it, or let it `ring`. */
export async function startAgent(channel, will = "answer") {
  const ringing = [];
  const agent = {
    will,
    rings: 0,
    calls: [],
    onCall(incoming) {
      agent.rings++;
      if (will === "answer") void pickUp(incoming).then((call) => agent.calls.push(call));
      else if (will === "reject") incoming.reject();
      else ringing.push(incoming);
    },
    rejectRinging() {
      for (const incoming of ringing.splice(0)) incoming.reject();
    },
  };
  Object.assign(agent, await channel.listen(agent));
  onTestFinished(async () => {
    agent.rejectRinging();
    await Promise.all(agent.calls.map((call) => call.hangUp()));
  });
  return agent;
}

/**
 * For a stand-in of a platform: rings `agent` with a call, and gives the function that takes what the caller sends.
 * `end` has the call's `rung`, `callId`, `from` and `sampleRate`, and `sendAudio`, `sendText`, `hangUp` and `reject`.
 * Its `accept`, if any, is called when the agent answers.
 */
export function ring(agent, end) {
  const inputs = new Mailbox();
  const wire = {
    sampleRate: end.sampleRate ?? 8000,
    sendDelayMs: 0,
    carrier: "stream",
    listen: (listener) => inputs.listen(listener),
    pack(frame) {
      const samples = frame.slice();
      return () => end.rung !== "text" && end.sendAudio(samples);
    },
    sendText: end.sendText,
    hangUp: async () => end.hangUp(),
  };
  const answer = async () => {
    end.accept?.();
    return wire;
  };
  agent.onCall({ ...end, answer });
  return (input) => inputs.post(input);
}

/** Real time, which can tell whether a timer was left set. */
export function watchedClock() {
  const timers = new Set();
  const at = (atMs, action) => {
    const cancel = systemClock.at(atMs, () => {
      timers.delete(cancel);
      action();
    });
    timers.add(cancel);
    return () => {
      timers.delete(cancel);
      cancel();
    };
  };
  return { nowMs: systemClock.nowMs, at, timers };
}

export function openSockets() {
  return process.getActiveResourcesInfo().filter((name) => name === "TCPSocketWrap" || name === "UDPWrap").length;
}

/** Opens a leg as the rig does, and follows its events. */
export async function place({ protocol, rung }, settings, options = {}) {
  const {
    callId = "call-1",
    from = "+15550100123",
    clock = systemClock,
    signal = new AbortController().signal,
  } = options;
  const capabilities = protocol.capabilities(rung);
  const target = { rung, settings: protocol.settings.parse(settings), callId, from };
  const opened = await (await (rung === "text" && protocol.loadText ? protocol.loadText() : protocol.load()))(target, {
    clock,
    signal,
  });
  const leg = rung === "text" ? opened : voiceLeg(opened, { clock, capabilities });
  onTestFinished(() => leg.close());

  const listener = new Listener();
  const events = [];
  const follow = async () => {
    for await (const event of leg.events) {
      events.push(event);
      if (event.type === "chunk") listener.hear(event.heard, leg.sampleRate);
      if (event.type === "agent-text" && capabilities.hears === "text") listener.read(event.text);
    }
    return events.at(-1);
  };
  const say = async (voice) => {
    const { text, hz } = VOICES[voice];
    if (capabilities.sends === "text") await leg.act({ type: "text", text });
    else leg.play({ sampleRate: leg.sampleRate, samples: tone(hz, leg.sampleRate) }, { when: "now" });
  };
  return { leg, events, heard: listener.voices, say, ended: follow() };
}
