import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import type { Reader } from "../../wire/websocket/link.ts";
import { type Platform, quoted } from "../hosted/blame.ts";
import { objectAt, objectsIn, parsed, textAt, written } from "../hosted/fields.ts";
import { dialPlatform, type HostedDial, openSession, overText, type Session } from "../hosted/session.ts";
import { bytesOf, SampleReader } from "../pcm/samples.ts";
import { callHeaders } from "../web-settings.ts";
import type { DeepgramAgentSettings } from "./protocol.ts";

const DEEPGRAM: Platform = {
  name: "Deepgram",
  cure: "Check the channel's apiKey, and the agent's Settings.",
  badSettings: /INVALID_SETTINGS|UNPARSABLE_CLIENT_MESSAGE|AGENT_ID|USER_AUDIO_FORMAT/,
};
/** Deepgram closes a socket that has had no message for 10 s. */
const KEEP_ALIVE_MS = 4000;
const SPEECH_GAP_MS = 3000;

export const dialDeepgramAgent: HostedDial<DeepgramAgentSettings> = (target, context) => {
  const { url, apiKey, sampleRate } = target.settings;
  return dialPlatform(DEEPGRAM, url, context, async (bounded) => {
    const headers = { ...idHeaders(target), Authorization: `Token ${apiKey}` };
    const session = await openSession(DEEPGRAM, target, { address: url, headers }, bounded);
    await session.answered<void>(bounded.signal, (answer) => session.link.read(reader(session, target, answer)));
    return session.wire({
      sampleRate,
      audio: bytesOf,
      text: (content) => ({ type: "InjectUserMessage", content }),
      idle: { everyMs: KEEP_ALIVE_MS, message: () => ({ type: "KeepAlive" }) },
    });
  });
};

export const openDeepgramAgent = overText(dialDeepgramAgent);

function idHeaders(target: Target): Record<string, string> {
  return callHeaders({ ...target, settings: {} });
}

/** The user's own message, with the rig's audio, and the call's id on each request that Deepgram makes for a function. */
function settingsMessage(target: Target<DeepgramAgentSettings>): JsonObject {
  const { settings, settingsFile, sampleRate } = target.settings;
  const message = structuredClone(settings ?? settingsFile ?? {});
  const thinkers = objectsIn([objectAt(message, "agent").think ?? []].flat());
  for (const { endpoint } of thinkers.flatMap(({ functions }) => objectsIn(functions))) {
    if (isJsonObject(endpoint)) endpoint.headers = { ...objectAt(endpoint, "headers"), ...idHeaders(target) };
  }
  const format = { encoding: "linear16", sample_rate: sampleRate };
  return { ...message, type: "Settings", audio: { input: format, output: { ...format, container: "none" } } };
}

function reader(session: Session, target: Target<DeepgramAgentSettings>, answer: () => void): Reader {
  const { link } = session;
  const samples = new SampleReader();
  const functions = new Functions(session);
  return {
    bytes(bytes) {
      session.busyFor(SPEECH_GAP_MS);
      session.play(samples.read(bytes));
    },
    event(event) {
      const content = textAt(event, "content");
      const reason = `${textAt(event, "code") ?? ""} ${textAt(event, "description") ?? ""}`;
      switch (event.type) {
        case "Welcome":
          link.signal("received", `Welcome: request ${textAt(event, "request_id")?.slice(0, 80)}`);
          return link.send(settingsMessage(target));
        case "SettingsApplied":
          return answer();
        case "ConversationText":
          if (event.role === "user") session.heard(content);
          else if (content) link.post({ type: "text", text: content });
          return;
        case "UserStartedSpeaking":
          samples.reset();
          return link.post({ type: "clear" });
        case "AgentAudioDone":
          return session.busyFor(0);
        case "FunctionCallRequest":
          return functions.request(objectsIn(event.functions));
        case "FunctionCallResponse":
          return functions.respond(event);
        case "FunctionCallCancelled":
          return functions.cancel(objectsIn(event.functions));
        case "InjectionRefused":
          return link.end({ how: "rig-fault", detail: "Deepgram did not pass the caller's typed words to the agent." });
        case "Warning":
          if (/fail/i.test(reason)) session.failUnlessItRecovers(reason);
          return link.remark(`Deepgram warned of ${quoted(reason)}`);
        case "Error":
          return session.fail(reason);
      }
    },
  };
}

/** The world answers the client's functions. Those that Deepgram runs are claims. */
class Functions {
  readonly #session: Session;
  readonly #asked = new Map<string | undefined, "open" | "cancelled">();

  constructor(session: Session) {
    this.#session = session;
  }

  request(calls: JsonObject[]): void {
    const { link } = this.#session;
    for (const call of calls) {
      const [id = "", tool = ""] = [textAt(call, "id"), textAt(call, "name")];
      if (call.client_side === false) {
        this.#session.claim({ id, tool, args: parsed(call.arguments), stage: "started" });
        continue;
      }
      this.#asked.set(id, "open");
      link.post({
        type: "tool-call",
        tool,
        args: written(call.arguments),
        answer: ({ result }) => {
          if (this.#asked.get(id) !== "open") return;
          link.send({ type: "FunctionCallResponse", id, name: tool, content: written(result) });
        },
      });
    }
  }

  respond(response: JsonObject): void {
    const id = textAt(response, "id");
    if (this.#asked.has(id)) return;
    this.#session.claim({ id, tool: textAt(response, "name"), result: parsed(response.content), stage: "done" });
  }

  cancel(calls: JsonObject[]): void {
    for (const call of calls) {
      const id = textAt(call, "id");
      if (this.#asked.has(id)) this.#asked.set(id, "cancelled");
      else this.#session.claim({ id, tool: textAt(call, "name"), stage: "cancelled" });
    }
  }
}
