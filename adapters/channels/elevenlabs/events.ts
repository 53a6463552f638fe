import type { ToolClaim } from "../../../rig/model/call.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { Reader } from "../../wire/websocket/link.ts";
import { objectAt, parsed, textAt, written } from "../hosted/fields.ts";
import type { Session } from "../hosted/session.ts";
import { decoderOf, type Format, formatNamed } from "./format.ts";

const PART_GAP_MS = 5000;

/** `answer` is given the format in which the agent takes audio. */
export function reader(session: Session, sampleRate: number, answer: (input: Format) => void): Reader {
  const { link } = session;
  let output: Format | undefined;
  let decode: ReturnType<typeof decoderOf> | undefined;
  let interruptedAt = 0;

  const begin = (metadata: JsonObject) => {
    const input = formatNamed(textAt(metadata, "user_input_audio_format"));
    output = formatNamed(textAt(metadata, "agent_output_audio_format"));
    link.signal("received", `conversation ${textAt(metadata, "conversation_id")?.slice(0, 80)}`);
    if (input && output) return answer(input);
    const detail = "The agent has an audio format that the rig does not know. Give it PCM or μ-law.";
    link.end({ how: "unreachable", detail });
  };
  const play = (audio: JsonObject) => {
    // What was made before an interruption can still arrive after it.
    if (!output || Number(audio.event_id) < interruptedAt) return;
    decode ??= decoderOf(output, sampleRate);
    session.play(decode(textAt(audio, "audio_base_64") ?? ""));
  };

  const event = (message: JsonObject) => {
    const type = textAt(message, "type") ?? "";
    const details = objectAt(message[`${type}_event`] ?? message[type]);
    switch (type) {
      case "conversation_initiation_metadata":
        return begin(details);
      case "ping":
        return link.send({ type: "pong", event_id: details.event_id ?? 0 });
      case "audio":
        return play(details);
      case "interruption":
        interruptedAt = Number(details.event_id);
        decode = undefined;
        return link.post({ type: "clear" });
      case "user_transcript":
        return session.heard(textAt(message, "user_transcription_event", "user_transcript"));
      case "agent_chat_response_part":
        return session.busyFor(textAt(message, "text_response_part", "type") === "stop" ? 0 : PART_GAP_MS);
      case "agent_response":
        return link.post({ type: "text", text: spoken(details.agent_response) });
      case "agent_response_correction": {
        const corrects = spoken(details.original_agent_response);
        return link.post({ type: "text", text: spoken(details.corrected_agent_response), corrects });
      }
      case "client_tool_call":
        return askWorld(session, details);
      case "agent_tool_request":
        return claimTool(session, details, "started");
      case "agent_tool_response":
      case "agent_tool_response_full_payload":
        return claimTool(
          session,
          details,
          details.is_error ? "failed" : details.is_called === false ? "cancelled" : "done",
        );
      case "mcp_tool_call":
        return claimMcpTool(session, details);
      case "guardrail_triggered":
        return link.signal("received", "A guardrail was triggered.");
      case "error": {
        // Running out of credit is told in a flat message, and then with an ordinary close.
        const reason = textAt(details, "message") ?? textAt(details, "reason") ?? textAt(message, "message") ?? "";
        return session.warn(`${textAt(details, "error_type") ?? ""} ${reason}`);
      }
    }
  };
  return { event, bytes: () => {} };
}

/** Without the tags that direct the voice, such as [laughs] and <break time="1s"/>, which nobody hears as words. */
function spoken(text: JsonObject[string] | undefined): string {
  return (textAt(text) ?? "").replace(/\[[a-z][a-z ]{1,30}\] ?|<break[^<>]{0,40}> ?/g, "");
}

function askWorld({ link }: Session, call: JsonObject): void {
  const reply = { type: "client_tool_result", tool_call_id: call.tool_call_id ?? "" };
  link.post({
    type: "tool-call",
    tool: textAt(call, "tool_name") ?? "",
    args: written(call.parameters),
    answer: ({ status, result }) => link.send({ ...reply, result: written(result), is_error: status >= 400 }),
  });
}

function named(call: JsonObject) {
  return { id: textAt(call, "tool_call_id"), tool: textAt(call, "tool_name") };
}

function claimTool(session: Session, call: JsonObject, stage: ToolClaim["stage"]): void {
  if (call.tool_type === "client") return;
  session.claim({ ...named(call), result: parsed(call.full_tool_result), stage });
  // ElevenLabs' own client hangs up at this, and does not wait for the socket to close.
  if (call.tool_name === "end_call" && stage === "done") {
    session.link.end({ how: "hung-up", detail: "The agent hung up." });
  }
}

function claimMcpTool(session: Session, call: JsonObject): void {
  if (call.state === "awaiting_approval") {
    const tool = quote(named(call).tool ?? "", 60);
    const detail = `The MCP tool ${tool} needs approval, which the rig does not give. Approve it in the agent's settings.`;
    session.link.end({ how: "unreachable", detail });
    return;
  }
  const stage = call.state === "success" ? "done" : call.state === "failure" ? "failed" : "started";
  session.claim({ ...named(call), args: call.parameters, result: call.result ?? call.error_message, stage });
}
