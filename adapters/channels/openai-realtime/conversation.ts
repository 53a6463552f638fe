import type { RigErrorFields } from "../../../rig/model/errors.ts";
import type { Json } from "../../../rig/model/values.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import type { ApiError, ApiResponse, ServerEvent } from "./events.ts";
import { accountFailure, describe, endingOf, refusal } from "./failures.ts";
import type { RealtimeSettings } from "./protocol.ts";
import { Responses, type Send } from "./responses.ts";
import { formatOf, turnDetectionIn, valueIn } from "./session.ts";
import { Tools } from "./tools.ts";
import { Voice } from "./voice.ts";

const NEEDS_APPROVAL: RigErrorFields = {
  code: "unreachable",
  message: "The agent asked for approval of an MCP tool, which only your app can give.",
  hint: "Set require_approval to never in the session.",
};

export interface ConversationParts {
  target: Target<RealtimeSettings>;
  /** As the server has it. */
  session: Json | undefined;
  clock: Clock;
  send: Send;
  post(input: WireInput): void;
}

/** Does what the user's client app would, once the session is open. */
export class Conversation {
  readonly #parts: ConversationParts;
  readonly #responses: Responses;
  readonly #voice: Voice;
  readonly #tools: Tools;
  /** Over WebRTC. */
  #serverIsPlaying = false;

  constructor(parts: ConversationParts) {
    const { settings } = parts.target;
    this.#parts = parts;
    this.#responses = new Responses(parts.send);
    this.#voice = new Voice({ ...parts, format: formatOf(settings.session) });
    this.#tools = new Tools(parts.post, this.#responses, settings.hangUpTool);
    if (settings.greets) this.#responses.want();
  }

  get busy(): boolean {
    return this.#responses.busy;
  }

  get awaitsServer(): boolean {
    return this.#responses.awaitsServer;
  }

  sendText(text: string): void {
    const { send, target } = this.#parts;
    if (target.rung === "spoken") {
      if (this.#responses.active) send({ type: "response.cancel" });
      this.#voice.interrupt();
    }
    send({
      type: "conversation.item.create",
      item: { type: "message", role: "user", content: [{ type: "input_text", text }] },
    });
    this.#responses.want();
  }

  take(event: ServerEvent): void {
    const { post } = this.#parts;
    if ("item_id" in event) {
      this.#voice.take(event);
      return;
    }
    switch (event.type) {
      case "input_audio_buffer.speech_started":
        this.#responses.callerStarted();
        if (this.#serverWill("interrupt_response")) this.#voice.interrupt();
        break;
      case "input_audio_buffer.committed":
        this.#responses.callerFinished(this.#serverWill("create_response"));
        break;
      case "output_audio_buffer.started":
      case "output_audio_buffer.stopped":
      case "output_audio_buffer.cleared":
        this.#serverIsPlaying = event.type === "output_audio_buffer.started";
        if (event.type === "output_audio_buffer.cleared") post({ type: "clear" });
        this.#hangUpIfAsked();
        break;
      case "conversation.item.input_audio_transcription.completed":
        post({ type: "transcript", text: event.transcript });
        break;
      case "conversation.item.input_audio_transcription.failed":
        this.#note(`The caller's transcript failed: ${describe(event.error)}`);
        break;
      case "conversation.item.added":
      case "conversation.item.created":
        if (event.item.type === "function_call_output") this.#responses.resultSeen(event.item.call_id ?? "");
        break;
      case "response.created":
        this.#responses.started();
        this.#voice.responseStarted();
        break;
      case "response.output_item.added":
        this.#tools.added(event.item);
        break;
      case "response.output_item.done":
        if (event.item.type === "mcp_approval_request") post(endingOf(NEEDS_APPROVAL));
        else this.#tools.done(event.item);
        break;
      case "response.output_text.done":
        post({ type: "text", text: event.text });
        break;
      case "response.done":
        this.#responseDone(event.response);
        break;
      case "error":
        this.#error(event.error);
    }
  }

  #serverWill(what: "interrupt_response" | "create_response"): boolean {
    return valueIn(turnDetectionIn(this.#parts.session), what) !== false;
  }

  #responseDone({ status, status_details: details, output }: ApiResponse): void {
    this.#voice.responseEnded();
    if (status === "incomplete") this.#note(`The response was cut short: ${describe({ code: details?.reason })}`);
    if (status === "failed") this.#refused("A response failed", details?.error ?? {}, true);
    for (const item of output ?? []) if (status === "completed" || item.status === "completed") this.#tools.call(item);
    this.#responses.ended();
    this.#hangUpIfAsked();
  }

  /** An event's id starts with its type. The server refuses a cancel or a truncate that came too late, at no cost. */
  #error(error: ApiError): void {
    if (error.code === "conversation_already_has_active_response") this.#responses.overtaken();
    else
      this.#refused(
        "The server sent an error",
        error,
        /^(?:response|conversation\.item)\.create/.test(error.event_id ?? ""),
      );
  }

  #refused(lead: string, error: ApiError, costsAnAnswer: boolean): void {
    this.#note(`${lead}: ${describe(error)}`);
    const failure = costsAnAnswer || error.type === "server_error" ? refusal(lead, error) : accountFailure(lead, error);
    if (failure) this.#parts.post(endingOf(failure));
  }

  #hangUpIfAsked(): void {
    if (!this.#tools.hangUpAsked || this.#responses.active || this.#serverIsPlaying) return;
    const { post, target } = this.#parts;
    const reached = () =>
      post({ type: "ended", how: "hung-up", detail: `The agent called ${target.settings.hangUpTool}.` });
    if (target.rung === "text") reached();
    else post({ type: "mark", reached });
  }

  #note(summary: string): void {
    this.#parts.post({ type: "signal", atMs: this.#parts.clock.nowMs(), direction: "received", summary });
  }
}
