import { Hono } from "hono";
import { warmUp } from "../../adapters/channels/offer/dial.ts";
import { listenForSip } from "../../adapters/channels/sip/answer.ts";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { udpNetwork } from "../../adapters/wire/sip/udp-network.ts";
import { Agent, type Caller } from "../../simulators/agent/agent.ts";
import { BUSINESSES, type BusinessName, DEFAULT_BUSINESS } from "../../simulators/agent/businesses.ts";
import { Chats } from "../../simulators/agent/chats.ts";
import { parseDefects, sipFaults } from "../../simulators/agent/defects.ts";
import { httpTools } from "../../simulators/agent/http-tools.ts";
import type { LogEntry, Note } from "../../simulators/agent/log.ts";
import type { Addresses } from "./agent-file.ts";
import { completeChat } from "./chat-route.ts";
import { setUpVoice, type VoiceOptions } from "./voice-set-up.ts";
import { type Routes, serveWeb } from "./web-server.ts";
import { placeCall, takeInvitation } from "./webhooks.ts";

export interface ReferenceAgentOptions extends Addresses, VoiceOptions {
  /** Where its tools are served. */
  worldUrl: string;
  business?: BusinessName;
  /** Keys of `DEFECTS`. */
  defects: string[];
  /** Loads no speech, and turns voice calls down. */
  textOnly?: boolean;
  /** Its webhooks may send it beyond this machine. */
  dialAnywhere?: boolean;
  log?(entry: LogEntry): void;
}

export interface ReferenceAgent {
  httpPort: number;
  sipPort: number;
  /** Hangs up every call, and frees everything. Repeatable. */
  close(): Promise<void>;
}

/** Its ports open only once it can speak, so whoever waits for them can dial at once. Port 0 takes any that is free. */
export async function serveReferenceAgent(options: ReferenceAgentOptions): Promise<ReferenceAgent> {
  const { host, worldUrl, log, dialAnywhere = false } = options;
  const clock = systemClock;
  const defects = parseDefects(options.defects);
  const business = BUSINESSES[options.business ?? DEFAULT_BUSINESS];
  const speech = options.textOnly ? undefined : await setUpVoice(business.sentences, options);
  const toolsFor = (caller: Caller, note: Note) => httpTools(worldUrl, caller, note);
  const agent = new Agent({ business, defects, clock, toolsFor, speech, log });
  const chats = new Chats(agent);
  const closing = new AbortController();
  const dialler = { agent, clock, dialAnywhere, signal: closing.signal };
  const routes: Routes = new Hono();
  routes.post("/v1/chat/completions", (context) => completeChat(context, chats));
  routes.post("/calls", (context) => placeCall(context, dialler));
  routes.post("/room", (context) => takeInvitation(context, dialler));

  const opened: { close(): Promise<void> }[] = speech ? [speech] : [];
  const close = async () => {
    closing.abort();
    await agent.hangUpAll();
    await Promise.allSettled(opened.splice(0).map((part) => part.close()));
  };
  try {
    if (speech) await warmUp();
    const sipOptions = { host, port: options.sipPort, clock, ...sipFaults(defects, udpNetwork) };
    const sip = await listenForSip(sipOptions, (call) => void agent.answer(call));
    opened.push(sip);
    const web = await serveWeb({ host, port: options.httpPort, clock }, agent, routes);
    opened.push(web);
    return { httpPort: web.port, sipPort: sip.port, close };
  } catch (error) {
    await close();
    throw error;
  }
}
