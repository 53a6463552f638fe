import { z } from "zod";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { needsRelay } from "../web-settings.ts";
import { type OfferSettings, offerKeys, offerProtocol } from "./protocol.ts";

const { format: _format, keys: _keys, ...shared } = offerKeys;

/** `offer` to a Pipecat bot, with the caller's words as text. It has its own name, so that `offer` needs no `rung`. */
export const rtviProtocol: Protocol<OfferSettings> = {
  ...offerProtocol,
  name: "rtvi",
  rungs: ["spoken"],
  settings: z.strictObject(shared).check(needsRelay),
  capabilities: () => ({ sends: "text", hears: "audio", keys: false }),
};
