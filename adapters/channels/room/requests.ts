import { messageOf } from "../../../rig/model/errors.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { Link } from "../../wire/websocket/link.ts";
import { request, requestId } from "./messages.ts";
import type { Room } from "./room.ts";

const STEPS = new Map(["Join", "Connect", "Consume", "Produce"].map((step) => [step.toLowerCase(), step]));

/** Serves the agent's requests. One that cannot be served gets an error, and ends the call. */
export function serveRequests(link: Link, room: Room, onAnswer: () => Promise<void>): void {
  async function serve(message: JsonObject): Promise<void> {
    const id = requestId.safeParse(message.id).data;
    try {
      const { data: valid, error } = request.safeParse(message);
      if (!valid) throw new Error(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
      link.signal("received", valid.method);
      const data = await room.serve(valid);
      // The caller listens first, so that no word can come before it.
      if (valid.method === "produce") await onAnswer();
      link.send({ id, data } as JsonObject);
    } catch (error) {
      link.send({ id, error: messageOf(error) } as JsonObject);
      const step = STEPS.get(message.method as string) ?? "Join";
      link.end({ how: "protocol", detail: `${step}: the agent's request was refused: ${quote(messageOf(error))}.` });
    }
  }
  link.read({ event: (message) => void serve(message), bytes: () => link.remark("A binary message was ignored.") });
}
