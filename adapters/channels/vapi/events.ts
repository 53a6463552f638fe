import type { Rung } from "../../../rig/model/agent.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Reader } from "../../wire/websocket/link.ts";
import { objectAt, objectsIn, parsed, textAt } from "../hosted/fields.ts";
import type { Session } from "../hosted/session.ts";
import { SampleReader } from "../pcm/samples.ts";

/** Asked for on each call, since an assistant may be set to send none of them. */
export const CLIENT_MESSAGES = [
  "conversation-update",
  "hang",
  "speech-update",
  "status-update",
  "tool-calls",
  "tool-calls-result",
  "transcript",
  "user-interrupted",
  "voice-input",
];
/** Reasons for which a working assistant ends a call. */
const ON_PURPOSE = /^assistant-(?:ended|said|forwarded)|^(?:silence-timed-out|exceeded-max-duration)$/;
const STARTS_WITHIN_MS = 3000;
const LONGEST_SPEECH_MS = 45_000;

export class VapiReader implements Reader {
  /** Vapi has said that the call is over. */
  ended = false;
  readonly #session: Session;
  readonly #rung: Rung;
  readonly #samples = new SampleReader();
  readonly #finishedTools = new Set<string | undefined>();
  #speaking = false;
  #gaveText = false;

  constructor(session: Session, rung: Rung) {
    this.#session = session;
    this.#rung = rung;
  }

  bytes(bytes: Buffer): void {
    this.#session.play(this.#samples.read(bytes));
  }

  event(event: JsonObject): void {
    const { link } = this.#session;
    const type = textAt(event, "type") ?? "";
    if (type === "voice-input") this.#meansToSay(textAt(event, "input") ?? "");
    else if (type.startsWith("transcript") && event.transcriptType === "final") this.#transcribed(event);
    else if (type === "speech-update" && event.role === "assistant") {
      this.#speaking = event.status === "started";
      this.#session.busyFor(this.#speaking ? LONGEST_SPEECH_MS : 0);
    } else if (type === "user-interrupted") {
      this.#samples.reset();
      link.post({ type: "clear" });
    } else if (type === "tool-calls") this.#toolsStarted(objectsIn(event.toolCallList));
    else if (type === "tool-calls-result") this.#toolFinished(objectAt(event, "toolCallResult"));
    else if (type === "conversation-update") {
      for (const message of objectsIn(event.messages))
        if (message.role === "tool_call_result") this.#toolFinished(message);
    } else if (type === "hang") link.signal("received", "Vapi says that the assistant is slow to answer.");
    else if (type === "status-update" && event.status === "ended") this.#end(textAt(event, "endedReason"));
  }

  #meansToSay(input: string): void {
    this.#gaveText = true;
    if (!this.#speaking) this.#session.busyFor(STARTS_WITHIN_MS);
    this.#session.link.post({ type: "text", text: input.replace(/<(?:break|flush|\/?spell)[^<>]{0,40}>/g, "") });
  }

  /** The assistant's transcript is a recogniser's, so it is no account of what was meant, and only a last resort on text. */
  #transcribed(event: JsonObject): void {
    const text = textAt(event, "transcript") ?? "";
    if (event.role === "user") this.#session.heard(text);
    else if (this.#rung === "text" && !this.#gaveText) this.#session.link.post({ type: "text", text });
  }

  #toolsStarted(calls: JsonObject[]): void {
    for (const call of calls) {
      const args = parsed(objectAt(call, "function").arguments);
      this.#session.claim({ id: textAt(call, "id"), tool: textAt(call, "function", "name"), args, stage: "started" });
    }
  }

  /** Each update repeats the whole conversation. */
  #toolFinished(message: JsonObject): void {
    const id = textAt(message, "toolCallId");
    if (id === undefined || this.#finishedTools.has(id)) return;
    this.#finishedTools.add(id);
    const { result, error } = message;
    this.#session.claim({
      id,
      tool: textAt(message, "name"),
      result: parsed(error || result),
      stage: error ? "failed" : "done",
    });
  }

  #end(reason: string | undefined): void {
    this.ended = true;
    if (reason !== undefined && !ON_PURPOSE.test(reason)) this.#session.fail(reason);
    else
      this.#session.link.end({
        how: "hung-up",
        detail: `The agent hung up${reason ? ` (${reason.slice(0, 60)})` : ""}.`,
      });
  }
}
