import { z } from "zod";
import { choice, duration } from "../../../rig/inputs/schema/values.ts";
import type { MediaSettings } from "../../wire/sdp/settings.ts";

/** The keys of a SIP channel that apply once the call is up. */
export const inCallShape = {
  changeBy: choice(["re-invite", "update"], "a way to change a call")
    .optional()
    .describe("The request that holds, resumes or changes the call. The default is re-invite."),
  sessionTimer: duration("90s", "24h")
    .optional()
    .describe("Asks for a session timer of this length, such as 90s. One that the agent asks for is always kept."),
  refresher: choice(["rig", "agent"], "an end of the call")
    .optional()
    .describe("Who should refresh the session timer, where the choice is the rig's."),
};

const inCall = z.object(inCallShape);

export type InCallSettings = z.infer<typeof inCall> & MediaSettings;
