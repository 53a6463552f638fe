import type { Capture } from "../../adapters/wire/capture/recorder.ts";
import type { Clip } from "../../rig/audio/clip.ts";
import type { RigErrorFields } from "../../rig/model/errors.ts";
import type { Action, Cue, LegEvent, LegOptions, Target } from "../../rig/ports/channel.ts";
import type { Beds } from "../../simulators/line/beds.ts";

export type ToMedia = { leg: number } & (
  | { type: "open"; target: Target; options: LegOptions; beds: Beds }
  | { type: "play"; clip: Clip; cue: Cue }
  | { type: "act"; action: Action }
  /** Also abandons a call that is still being dialled. */
  | { type: "close" }
);

export type FromMedia =
  /** A process says so every second, to show that it is not stuck. */
  | { type: "ready" }
  | { type: "crashed"; cause: string }
  | ({ leg: number } & (
      | { type: "opened"; originMs: number; sampleRate: number | undefined; hello: string | undefined }
      | { type: "event"; event: LegEvent }
      | { type: "packets"; block: Uint8Array }
      /** Last of all. A call that failed to connect has its packets too. */
      | { type: "closed"; error?: RigErrorFields; capture?: Capture }
    ));
