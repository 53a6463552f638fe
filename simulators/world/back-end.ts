import { connectionFailure } from "../../adapters/wire/http/failures.ts";
import { knock } from "../../adapters/wire/http/knock.ts";
import { prepareRequest, readBounded } from "../../adapters/wire/http/request.ts";
import type { BackEndSettings } from "../../rig/model/agent.ts";
import type { CallJob } from "../../rig/model/call.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../rig/model/limits.ts";
import { contains, isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";
import { duration } from "../../rig/model/wording.ts";
import { after, type Clock } from "../../rig/ports/clock.ts";
import { passedOn, withoutCredentials } from "./credentials.ts";
import type { Answer } from "./rules.ts";
import { deeperThan, MAX_ARGS_DEPTH, type ToolRequest } from "./tool-request.ts";

type Key = "forward" | "before" | "after";

export interface BackEndOptions extends BackEndSettings {
  /** Takes the agent file's secrets out of a message. */
  conceal(text: string): string;
}

interface Exchange {
  url: string;
  body?: string;
  headers?: Record<string, string>;
  extraMs?: number;
}

/** One call's dealings with a real back end. Whatever goes wrong there is a `RigError` that names the key to look at. */
export class BackEnd {
  readonly #options: BackEndOptions;
  readonly #job: CallJob;
  readonly #callId: string;
  readonly #clock: Clock;
  #signal: AbortSignal | undefined;
  #hasServed = false;

  constructor(options: BackEndOptions, job: CallJob, callId: string, clock: Clock) {
    this.#options = options;
    this.#job = job;
    this.#callId = callId;
    this.#clock = clock;
  }

  /** Resets it, and gives the state that the call starts from. `signal` ends this and every later request. */
  async prepare(signal: AbortSignal): Promise<JsonObject | undefined> {
    this.#signal = signal;
    const { forward, before, timeoutMs } = this.#options;
    const { key, from, today, world } = this.#job;
    const wanted = world?.state ?? {};
    if (forward) await knock(forward, timeoutMs).catch((error) => this.#unreachable("forward", forward, error));
    if (before) {
      const body = JSON.stringify({ call: this.#callId, scenario: key.scenario, from, today, state: wanted });
      const { status } = await this.#exchange("before", { url: before, body });
      if (status >= 300) this.#fail("before", `answered HTTP ${status}.`);
    }
    const state = await this.readState();
    const stale = Object.entries(before ? wanted : {}).find(
      ([name, value]) => state && Object.hasOwn(state, name) && !contains(state[name], value),
    );
    if (stale) this.#fail("before", `did not set ${stale[0]} as the scenario has it, going by world.after.`);
    return state;
  }

  async readState(): Promise<JsonObject | undefined> {
    const url = this.#options.after;
    if (!url) return undefined;
    const { status, text } = await this.#exchange("after", { url });
    if (status >= 300) this.#fail("after", `answered HTTP ${status}.`);
    const state = text.trim() === "" ? null : this.#parse("after", text);
    if (!isJsonObject(state)) this.#fail("after", "did not answer with a JSON object.");
    return withoutCredentials(state, url, this.#headers(url));
  }

  /** `recorded` is the result with no credential in it. */
  async forward({ tool, body = "", headers = {}, query = "" }: ToolRequest): Promise<Answer & { recorded: Json }> {
    const { forward } = this.#options;
    if (!forward) {
      const message = `The agent sent ${tool} to the rig, which has nowhere to forward it.`;
      throw new RigError({ code: "unreachable", message, hint: "Set world.forward in the agent file." });
    }
    const url = new URL(forward);
    url.pathname = `${url.pathname.replace(/(?:\/tools)?\/*$/, "")}/tools/${encodeURIComponent(tool)}`;
    const agents = query.split("&").filter((pair) => !url.searchParams.has(pair.replace(/=.*/, "")));
    url.search = [url.search.slice(1), ...agents].filter(Boolean).join("&");
    const { staged = {} } = this.#job.backEnd ?? {};
    const stage = Object.hasOwn(staged, tool) ? staged[tool] : undefined;
    const exchange = { url: url.href, body: body.trim() || "{}", headers: passedOn(headers) };
    const { status, text } = await this.#exchange("forward", { ...exchange, extraMs: stage?.delayMs });
    const isStaged = stage?.statuses.includes(status) ?? false;
    const { tools = {} } = this.#job.world ?? {};
    const rules = Object.hasOwn(tools, tool) ? tools[tool] : undefined;
    const isMissing = status === 404 && rules?.every((rule) => rule.status !== 404);
    // Many gateways refuse a missing credential with 403.
    const isShutOut = status === 403 && !this.#hasServed && rules?.every((rule) => rule.status !== 403);
    this.#hasServed ||= status < 300;
    if (isShutOut) {
      const hint = "Check world.headers. If that is how the tool refuses, give it a rule with status 403 in the pack.";
      this.#fail("forward", `answered ${tool} with HTTP 403.`, hint);
    }
    // Any other 4xx is the back end's word on what the agent sent.
    const isBroken = status >= 500 || isMissing || [401, 405, 407, 408, 429].includes(status);
    if (isBroken && !isStaged) this.#fail("forward", `answered ${tool} with HTTP ${status}.`);
    // Many servers refuse in plain text or HTML.
    const isPlainRefusal = status >= 400 && !/^\s*[[{]/.test(text);
    const result = isPlainRefusal
      ? { error: `HTTP ${status}` }
      : text.trim() === ""
        ? {}
        : this.#parse("forward", text, `${tool} with HTTP ${status} and `);
    return {
      status,
      result,
      recorded: withoutCredentials(result, url.href, this.#headers(url.href, exchange.headers)),
    };
  }

  #headers(url: string, agents: Record<string, string> = {}): Record<string, string> {
    const own = prepareRequest(url, this.#options.headers).headers;
    const json = { "content-type": "application/json", accept: "application/json" };
    return { ...agents, ...json, ...own, "x-sidetone-call": this.#callId, "x-sidetone-from": this.#job.from };
  }

  async #exchange(key: Key, { url, body, headers, extraMs = 0 }: Exchange): Promise<{ status: number; text: string }> {
    const limitMs = this.#options.timeoutMs + extraMs;
    const deadline = new AbortController();
    const cancel = after(this.#clock, limitMs, () => deadline.abort());
    const signal = AbortSignal.any([deadline.signal, ...(this.#signal ? [this.#signal] : [])]);
    let answer: { status: number; text: string | undefined };
    try {
      const init = { method: body === undefined ? "GET" : "POST", headers: this.#headers(url, headers), body, signal };
      const response = await fetch(prepareRequest(url).url, { ...init, redirect: "manual" });
      answer = { status: response.status, text: await readBounded(response.body) };
    } catch (error) {
      if (!deadline.signal.aborted) this.#unreachable(key, url, error);
      this.#fail(key, `did not answer in ${duration(limitMs)}.`, "Look in its log, or raise world.timeout.");
    } finally {
      cancel();
    }
    const { status, text } = answer;
    if (status >= 300 && status < 400) this.#fail(key, "answered with a redirect.", "Give the final URL.");
    if (text === undefined) this.#fail(key, `answered with more than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
    return { status, text };
  }

  #parse(key: Key, text: string, what = "with "): Json {
    let value: Json;
    try {
      value = JSON.parse(text);
    } catch {
      this.#fail(key, `answered ${what}a body that is not JSON.`);
    }
    if (deeperThan(value, MAX_ARGS_DEPTH)) this.#fail(key, `answered ${what}JSON over ${MAX_ARGS_DEPTH} deep.`);
    return value;
  }

  #unreachable(key: Key, url: string, error: unknown): never {
    const why = this.#options.conceal(messageOf(connectionFailure(url, error)));
    this.#fail(key, `could not be reached. ${why}`, "Start it, or correct the URL in the agent file.");
  }

  #fail(key: Key, what: string, hint = "Look in its log, and check the URL and world.headers."): never {
    if (this.#signal?.aborted) throw new RigError({ code: "interrupted", message: "The run was interrupted." });
    throw new RigError({ code: "unreachable", message: `The back end at world.${key} ${what}`, hint });
  }
}
