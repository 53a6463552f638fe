import { z } from "zod";
import type { Target } from "../../rig/ports/channel.ts";
import { type IceSettings, parseIceUrl } from "../wire/ice/servers.ts";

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

const MAX_ICE_SERVERS = 8;
const ICE_URL_CURE =
  "Write stun:HOST:PORT, turn:HOST:PORT (add ?transport=tcp for TCP) or turns:HOST:PORT, with credentials under username and credential.";

const isTurn = (url: string) => parseIceUrl(url)?.kind === "TURN";

const iceServer = z
  .strictObject(
    {
      urls: z
        .array(
          z.string({ error: ICE_URL_CURE }).refine((url) => parseIceUrl(url), { error: ICE_URL_CURE }),
          { error: ICE_URL_CURE },
        )
        .min(1, ICE_URL_CURE)
        .max(MAX_ICE_SERVERS, `Give at most ${MAX_ICE_SERVERS} URLs for a server.`),
      username: z.string({ error: "Give the TURN user's name." }).optional(),
      credential: z.string({ error: 'Give the TURN password, such as "${TURN_PASSWORD}".' }).optional(),
    },
    { error: (issue) => (issue.code === "invalid_type" ? 'Write a server as { urls: "stun:HOST:PORT" }.' : undefined) },
  )
  .refine(({ urls, username, credential }) => !urls.some(isTurn) || (username && credential), {
    error: "A TURN server needs both username and credential.",
  });

/** The keys of every channel that has WebRTC media. Its schema also needs `needsRelay`. */
export const iceSettings = {
  iceServers: z
    .array(iceServer, { error: "Give a list of servers, each with urls." })
    .max(MAX_ICE_SERVERS, `Give at most ${MAX_ICE_SERVERS} servers.`)
    .optional()
    .describe("STUN and TURN servers, as a browser takes them: urls, username and credential. The default is none."),
  relayOnly: z
    .boolean({ error: "Write true or false." })
    .optional()
    .describe("Sends media through a TURN server and no other way."),
};

export const needsRelay = z.refine<IceSettings>(
  ({ relayOnly, iceServers = [] }) => !relayOnly || iceServers.some(({ urls }) => urls.some(isTurn)),
  { path: ["relayOnly"], error: "Add a turn: server under iceServers, or remove relayOnly." },
);
