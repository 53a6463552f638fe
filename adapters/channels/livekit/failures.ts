import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration, quote } from "../../../rig/model/wording.ts";
import { connectionFailure, hostOf } from "../../wire/http/failures.ts";
import type { LiveKitSettings } from "./protocol.ts";

/** What the dialling is waiting for. */
export type Step = "Server" | "Join" | "Dispatch" | "Start";

const IN_TIME = `within ${duration(CONNECT_TIMEOUT_MS)}`;
const CHECK_URL = "Check that url is the LiveKit server's, as in the agent's LIVEKIT_URL.";
const CHECK_MEDIA = "Check that UDP or TCP reaches the server's media ports from this machine.";
const AGENTS_LOG = "Look in the agent's log for the reason.";

/** The server is not the agent, so nothing that it does fails the agent. */
export function serverFailure(step: Step, url: string, error: unknown): RigError {
  if (error instanceof RigError) return error;
  const failure = (code: RigError["code"], cause: string, hint: string) =>
    new RigError({ code, message: `${step}: ${cause}`, hint });
  const said = messageOf(error);
  // The native library gives a status only in words.
  const status = Number(Object(error).status ?? /(?:client|server|HTTP) error: (\d{3})\b/i.exec(said)?.[1]);
  const answered = `${hostOf(url)} answered with HTTP ${status}.`;
  if (status === 401 || status === 403) {
    return failure("unreachable", answered, "Check that apiKey and apiSecret belong to the project at url.");
  }
  if (status === 429)
    return failure("provider", answered, "Lower --concurrency or --rate, or check the plan's limits.");
  if (status >= 500) return failure("provider", answered, "Look in the LiveKit server's log.");
  if (status || error instanceof SyntaxError) {
    return failure("unreachable", status ? answered : `${hostOf(url)} did not answer as LiveKit does.`, CHECK_URL);
  }
  if (step === "Server") return failure("unreachable", connectionFailure(url, error).message, CHECK_URL);
  const tokenless = said.replace(/eyJ[\w.-]+/g, "***");
  return failure("unreachable", `the caller could not join the room: ${quote(tokenless)}.`, CHECK_MEDIA);
}

export function tooLate(step: Step, { url, agentName }: LiveKitSettings, joined: string): RigError {
  const failure = (code: RigError["code"], cause: string, hint: string) =>
    new RigError({ code, message: `${step}: ${cause} ${IN_TIME}.`, hint });
  if (step === "Server") return failure("unreachable", `${hostOf(url)} did not answer`, CHECK_URL);
  if (step === "Join") return failure("unreachable", "the caller could not join the room", CHECK_MEDIA);
  if (step === "Start") return failure("rejected", `the agent joined the room, and ${joined}`, AGENTS_LOG);
  // The server takes any name, so a wrong one cannot be told from a worker that is down or full.
  const running = "Look in the worker's log: it may be down, full or on another server, or its job may have crashed.";
  return agentName
    ? failure(
        "unreachable",
        `no agent named ${quote(agentName)} joined the room`,
        `agentName must be the worker's own, letter for letter, or be left out if it has none. ${running}`,
      )
    : failure("unreachable", "no agent joined the room", `If the worker has a name, give it as agentName. ${running}`);
}

export function endedEarly(byAgent: boolean, detail: string): RigError {
  if (!byAgent) return new RigError({ code: "provider", message: `Join: ${detail}` });
  return new RigError({ code: "rejected", message: `Start: it was not yet ready. ${detail}`, hint: AGENTS_LOG });
}
