// The server's side of one Realtime session, with the rules that OpenAI documents.
import type * as Api from "openai/resources/realtime/realtime";

type WithoutId<Event> = Event extends unknown ? Omit<Event, "event_id"> : never;
type Session = Api.RealtimeSessionCreateRequest;

const SESSION_KEYS: Record<keyof Session, true> = {
  type: true,
  audio: true,
  include: true,
  instructions: true,
  max_output_tokens: true,
  model: true,
  output_modalities: true,
  parallel_tool_calls: true,
  prompt: true,
  reasoning: true,
  tool_choice: true,
  tools: true,
  tracing: true,
  truncation: true,
};

export class StandInSession {
  readonly received: Api.RealtimeClientEvent[] = [];
  /** The codes of the errors that the client has earned. */
  readonly faults: string[] = [];
  session: Session = { type: "realtime", model: "gpt-realtime" };
  /** A response has begun, whoever asked for it. */
  onResponse = () => {};
  onAudio = (_bytes: Buffer) => {};
  onText = (_text: string) => {};
  readonly #send: (json: string) => void;
  readonly #audioMs = new Map<string, number>();
  readonly #callIds = new Set<string>();
  #response: { id: string; output: Api.ConversationItem[] } | undefined;
  #count = 0;

  constructor(send: (json: string) => void) {
    this.#send = send;
  }

  get responding(): boolean {
    return this.#response !== undefined;
  }

  emit(event: WithoutId<Api.RealtimeServerEvent>): void {
    this.#send(JSON.stringify({ ...event, event_id: this.#id("event") }));
  }

  open(): void {
    this.emit({ type: "session.created", session: this.session });
  }

  of<Type extends Api.RealtimeClientEvent["type"]>(type: Type) {
    return this.received.filter((event): event is Api.RealtimeClientEvent & { type: Type } => event.type === type);
  }

  take(event: Api.RealtimeClientEvent) {
    const refuse = (code: string, message: string) => {
      this.faults.push(code);
      this.emit({ type: "error", error: { type: "invalid_request_error", code, message, event_id: event.event_id } });
    };
    if (event.type === "input_audio_buffer.append") return this.onAudio(Buffer.from(event.audio, "base64"));
    this.received.push(event);
    if (event.type === "session.update") {
      const unknown = Object.keys(event.session).find((key) => !(key in SESSION_KEYS));
      if (unknown) return refuse("unknown_parameter", `Unknown parameter: 'session.${unknown}'.`);
      if (event.session.type !== "realtime") return refuse("missing_required_parameter", "Missing 'session.type'.");
      this.session = { ...this.session, ...event.session };
      this.emit({ type: "session.updated", session: this.session });
    } else if (event.type === "response.create") {
      if (this.responding) return refuse("conversation_already_has_active_response", "A response is in progress.");
      this.begin();
    } else if (event.type === "response.cancel") {
      if (!this.responding) return refuse("response_cancel_not_active", "There is no active response.");
      this.finish("cancelled", { reason: "client_cancelled" });
    } else if (event.type === "conversation.item.truncate") {
      const { item_id, content_index, audio_end_ms } = event;
      const fits = Number.isInteger(audio_end_ms) && audio_end_ms <= (this.#audioMs.get(item_id) ?? -1);
      if (!fits) return refuse("invalid_value", "The audio is shorter than that.");
      this.emit({ type: "conversation.item.truncated", item_id, content_index, audio_end_ms });
    } else if (event.type === "conversation.item.create") {
      const { item } = event;
      if (item.type === "function_call_output" && !this.#callIds.delete(item.call_id)) {
        return refuse("invalid_tool_call_id", "There is no such tool call.");
      }
      this.emit({ type: "conversation.item.added", item: { ...item, id: this.#id("item") } });
      if (item.type === "message") this.onText(item.content[0]?.text ?? "");
    }
  }

  begin(): void {
    this.#response = { id: this.#id("resp"), output: [] };
    this.emit({ type: "response.created", response: { ...this.#response, status: "in_progress" } });
    this.onResponse();
  }

  /** The fields that every event of the response's one message has. */
  get part() {
    const response_id = this.#response?.id ?? "";
    return { response_id, item_id: `item_of_${response_id}`, output_index: 0, content_index: 0 };
  }

  audio(bytes: Uint8Array): void {
    const { part } = this;
    const bytesPerMs = (this.session.audio?.output?.format?.type ?? "audio/pcm") === "audio/pcm" ? 48 : 8;
    this.#audioMs.set(part.item_id, (this.#audioMs.get(part.item_id) ?? 0) + bytes.length / bytesPerMs);
    this.emit({ type: "response.output_audio.delta", ...part, delta: Buffer.from(bytes).toString("base64") });
  }

  transcript(text: string): void {
    for (const delta of text.split(/(?= )/))
      this.emit({ type: "response.output_audio_transcript.delta", ...this.part, delta });
  }

  write(text: string): void {
    this.emit({ type: "response.output_text.delta", ...this.part, delta: text });
    this.emit({ type: "response.output_text.done", ...this.part, text });
  }

  callFunction(name: string, args: string, status: "completed" | "incomplete" = "completed"): string {
    const [id, call_id, { response_id }] = [this.#id("item"), this.#id("call"), this.part];
    const item: Api.RealtimeConversationItemFunctionCall = {
      type: "function_call",
      id,
      call_id,
      name,
      arguments: args,
      status,
    };
    const place = { response_id, output_index: this.#response?.output.length ?? 0 };
    this.#callIds.add(call_id);
    this.#response?.output.push(item);
    this.emit({
      type: "response.output_item.added",
      ...place,
      item: { ...item, arguments: "", status: "in_progress" },
    });
    this.emit({ type: "response.function_call_arguments.done", ...place, item_id: id, call_id, name, arguments: args });
    this.emit({ type: "response.output_item.done", ...place, item });
    return call_id;
  }

  finish(
    status: NonNullable<Api.RealtimeResponseStatus["type"]> = "completed",
    details?: Api.RealtimeResponseStatus,
  ): void {
    const response = { ...this.#response, status, status_details: details && { type: status, ...details } };
    this.#response = undefined;
    this.emit({ type: "response.done", response });
  }

  callerStarts(): void {
    this.emit({ type: "input_audio_buffer.speech_started", audio_start_ms: 0, item_id: "item_caller" });
  }

  callerStops(transcript: string): void {
    const [item_id, usage] = ["item_caller", { type: "duration", seconds: 1 } as const];
    this.emit({ type: "input_audio_buffer.speech_stopped", audio_end_ms: 1000, item_id });
    this.emit({ type: "input_audio_buffer.committed", item_id });
    this.emit({
      type: "conversation.item.input_audio_transcription.completed",
      item_id,
      content_index: 0,
      transcript,
      usage,
    });
  }

  #id(prefix: string): string {
    return `${prefix}_${++this.#count}`;
  }
}
