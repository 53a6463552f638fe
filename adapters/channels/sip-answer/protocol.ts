import { z } from "zod";
import { hostAndPort, isLocal } from "../../../rig/inputs/agent/address.ts";
import { refuse } from "../../../rig/inputs/schema/shapes.ts";
import { callerId, choice, duration, scalar } from "../../../rig/inputs/schema/values.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { mediaSettings, sampleRate } from "../../wire/sdp/settings.ts";
import { inCallShape } from "../sip/in-call-settings.ts";
import { sipProtocol } from "../sip/protocol.ts";
import { checkAccount, listenShape } from "../sip/settings.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const LISTEN_CURE = "Write an address of this machine and a port, such as 127.0.0.1:5090, or only the port.";
const FIELDS_CURE = 'Write keys and values, with placeholders in quotes, such as { to: "{number}" }.';
const QUOTES = "Its strings can quote {number}, {uri} and {callId}.";

/** A placeholder that is sent unfilled would bring no call, and the agent would be blamed. */
function checkPlaceholders(given: Record<string, unknown>, context: z.RefinementCtx): void {
  for (const key of ["url", "headers", "json", "form"]) {
    const text = JSON.stringify(given[key] ?? "");
    const unknown = text
      .match(/(?<!\{)\{ ?(?:number|ur[il]|call[_-]?id|to|from) ?\}/gi)
      ?.find((one) => !/^\{(?:number|uri|callId)\}$/.test(one));
    const message = `${unknown} is not a placeholder. Write {number}, {uri} or {callId}.`;
    if (unknown) context.addIssue({ code: "custom", path: [key], message });
  }
}

const settings = z
  .strictObject({
    url: urlSetting(
      /^https?$/,
      "Give the URL that makes the agent call, such as http://127.0.0.1:8700/calls.",
    ).describe("The webhook that makes the agent place a call. It can quote {number}, {uri} and {callId}."),
    method: choice(["POST", "PUT", "GET"], "a method")
      .optional()
      .describe("The default is POST. With GET, the keys of json or form go in the query string."),
    headers: headersSetting,
    json: z.record(z.string(), z.json(), { error: FIELDS_CURE }).optional().describe(`A JSON body. ${QUOTES}`),
    form: z
      .record(z.string(), z.string({ error: FIELDS_CURE }), { error: FIELDS_CURE })
      .optional()
      .describe(`A form body. ${QUOTES}`),
    number: callerId
      .optional()
      .describe("The number that reaches the rig. The default is the user in register, or else the scenario's from."),
    listen: scalar(
      LISTEN_CURE,
      (text, context) => hostAndPort(text) ?? refuse(context, "This is not an address.", LISTEN_CURE),
    )
      .optional()
      .describe("Where the rig takes SIP, as host:port. The default is a free port on loopback."),
    callWithin: duration("1s", "5min")
      .optional()
      .describe("How long the agent has to call, from the webhook's request. The default is 15s."),
    ...listenShape,
    ...mediaSettings,
    ...inCallShape,
  })
  .refine(({ json, form }) => !json || !form, { path: ["form"], error: "Give json or form, and not both." })
  .refine(({ listen, publicAddress }) => publicAddress !== undefined || !/^[0.:]+$/.test(listen?.host ?? ""), {
    path: ["listen"],
    error: "The agent cannot dial this. Give one address of this machine, or add publicAddress.",
  })
  .refine(({ transport, tls }) => transport !== "tls" || tls?.cert !== undefined, {
    path: ["transport"],
    error: "Listening on TLS needs a certificate. Add tls: { cert: rig.pem, key: rig.key }.",
  })
  .refine(
    ({ url, headers, json, form, number, register }) =>
      isLocal(url) ||
      (number ?? register) !== undefined ||
      !JSON.stringify([url, headers, json, form]).includes("{number}"),
    {
      path: ["url"],
      error: "An agent elsewhere would dial a made-up {number}. Add number, one of yours that reaches the rig.",
    },
  )
  .superRefine(checkPlaceholders)
  .superRefine(checkAccount);

export type SipAnswerSettings = z.infer<typeof settings>;

export const sipAnswerProtocol: Protocol<SipAnswerSettings> = {
  name: "sip-answer",
  rungs: ["sip"],
  settings,
  addressKey: "url",
  capabilities: (rung, written) => ({ ...sipProtocol.capabilities(rung, written), picksUp: true }),
  carries: "audio",
  sampleRate,
  load: async () => (await import("./dial.ts")).awaitSipCall,
};
