import { z } from "zod";
import type { Target } from "../../rig/ports/channel.ts";

/** An absolute URL with one of these schemes. The message never quotes the value, which can hold a secret. */
export function urlSetting(schemes: RegExp, cure: string) {
  const fits = (value: string) => URL.canParse(value) && schemes.test(new URL(value).protocol.slice(0, -1));
  return z.string({ error: cure }).refine(fits, { error: cure });
}

export const headersSetting = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
    z
      .string({ error: "Put the header's value in quotes." })
      .regex(/^[\t\x20-\x7e]*$/, { error: "Take line breaks and characters outside ASCII out of the header's value." }),
    { error: "Write each header as Name: value, with no space in the name." },
  )
  .optional()
  .describe('Headers for every request, such as Authorization: "Bearer ${TOKEN}".');

export const helloSetting = z
  .string({ error: "Give the words that draw out the agent's greeting, such as Hello." })
  .regex(/\S/, { error: "Give the words that draw out the agent's greeting, or leave hello out." })
  .default("Hello")
  .describe("The first message, which draws out the agent's greeting. It is no step of the scenario.");

/** The user's headers, and the two by which the agent tells this call from others. */
export function callHeaders({ settings, callId, from }: Target<{ headers?: Record<string, string> }>) {
  return { ...settings.headers, "X-Sidetone-Call": callId, "X-Sidetone-From": from };
}
