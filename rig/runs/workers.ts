import type { Conducted } from "../conduct/conduct.ts";
import type { CallJob, CallLog } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { ChatModel } from "../ports/chat-model.ts";
import type { World } from "../ports/world.ts";

/** What stays with the run while one attempt is held. */
export interface Holding {
  /** What the agent is told this attempt is called. */
  callId: string;
  world: World | undefined;
  callerModel: ChatModel | undefined;
  /** Called at most once, when the attempt has a place. It is dialled when this resolves. */
  dialling(): Promise<void>;
  onSaid(speaker: "caller" | "agent", text: string): void;
}

export interface Held extends Conducted, Pick<CallLog, "worker"> {
  /** Present when it is heard where it was held. */
  hearing?: Promise<Hearing>;
}

/** Other processes, which conduct and hear a run's calls in place of this one. */
export interface Workers {
  /** Closes the world, as `conduct` does. A lost worker is the call's ending; it rejects only if the run cannot go on. */
  hold(job: CallJob, holding: Holding): Promise<Held>;
}
