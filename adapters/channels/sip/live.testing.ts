// Both ends of a call on real sockets.
import { onTestFinished } from "vitest";
import { systemClock as clock } from "../../clock/system-clock.ts";
import { parseMessage, summarise } from "../../wire/sip/message.ts";
import { systemNetwork } from "../../wire/sip/system-network.ts";
import { listenForSip } from "./answer.ts";
import { dialOver } from "./dial.ts";

/** `ladder` has a line for each SIP message, such as "sent INVITE". */
export function recordingTap() {
  const [packets, ladder] = [[], []];
  const packet = (one) => {
    if (one.kind !== "sip") return;
    packets.push({ ...one, text: String(Buffer.from(one.bytes)) });
    ladder.push(`${one.direction} ${summarise(parseMessage(one.bytes))}`);
  };
  return { packets, ladder, packet, media() {} };
}

export async function dial(settings, { network = systemNetwork, tap = recordingTap() } = {}) {
  const target = { rung: "sip", settings, callId: "c-1", from: "+15550100" };
  const wire = await dialOver(network, target, { clock, tap, signal: new AbortController().signal });
  onTestFinished(() => wire.hangUp());
  return wire;
}

/** The error, with its message and hint as `text`. */
export function failureOf(settings, options) {
  return dial(settings, options).then(
    () => Promise.reject(new Error("The call connected.")),
    (error) => ({ code: error.code, text: `${error.message} ${error.hint}` }),
  );
}

/** Answers every call. `answered` is the first call's wire. */
export async function listen(options = {}) {
  const tap = recordingTap();
  let onAnswer;
  const answered = new Promise((resolve) => (onAnswer = resolve));
  const listener = await listenForSip({ host: "127.0.0.1", port: 0, clock, ...options }, (call) => {
    call.observe(tap);
    call.answer().then(onAnswer, () => {});
  });
  onTestFinished(() => listener.close());
  return { ...listener, answered, tap };
}

export function endingOf(wire) {
  return new Promise((resolve) => wire.listen((input) => input.type === "ended" && resolve(input)));
}
