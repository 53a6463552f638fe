import type { ToolClaim } from "../../../rig/model/call.ts";
import { isJsonObject, type Json } from "../../../rig/model/values.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { jsonIn } from "../offer/signalling.ts";
import type { Item } from "./events.ts";
import type { Responses } from "./responses.ts";

/** The model's function calls, which the world answers, and the MCP calls that the server runs by itself. */
export class Tools {
  hangUpAsked = false;
  readonly #post: (input: WireInput) => void;
  readonly #responses: Responses;
  readonly #hangUpTool: string | undefined;
  readonly #taken = new Set<string>();

  constructor(post: (input: WireInput) => void, responses: Responses, hangUpTool: string | undefined) {
    this.#post = post;
    this.#responses = responses;
    this.#hangUpTool = hangUpTool;
  }

  added(item: Item): void {
    if (item.type !== "mcp_call" || !item.id) return;
    this.#responses.toolStarted(item.id);
    this.#post({ type: "tool-claim", claim: { id: item.id, tool: item.name ?? undefined, stage: "started" } });
  }

  done(item: Item): void {
    if (item.type !== "mcp_call" || !item.id) {
      this.call(item);
      return;
    }
    const { id, name, output, error } = item;
    const claim: ToolClaim = {
      id,
      tool: name ?? undefined,
      args: read(item.arguments),
      stage: error ? "failed" : "done",
    };
    this.#post({ type: "tool-claim", claim: { ...claim, result: read(output) } });
    this.#responses.toolEnded(id);
  }

  /** A call is listed again when its response ends. One that an interruption cut off has only part of its arguments. */
  call({ type, status, call_id: id, name, arguments: args }: Item): void {
    if (type !== "function_call" || (status ?? "completed") !== "completed" || !id || this.#taken.has(id)) return;
    this.#taken.add(id);
    this.#responses.toolStarted(id);
    // It is left running, so that no further response is asked for.
    if (name === this.#hangUpTool) this.hangUpAsked = true;
    else {
      this.#post({
        type: "tool-call",
        tool: name ?? "",
        args: args || "{}",
        answer: ({ status, result }) => this.#responses.toolEnded(id, outputOf(status, result)),
      });
    }
  }
}

function read(text: string | null | undefined): Json | undefined {
  return text ? ((jsonIn(text) as Json | undefined) ?? text) : undefined;
}

/** A function's output has no status, so a failure must show in its words. */
function outputOf(status: number, result: Json): string {
  if (status >= 400)
    return JSON.stringify({ error: `HTTP ${status}`, ...(isJsonObject(result) ? result : { result }) });
  return typeof result === "string" ? result : JSON.stringify(result);
}
