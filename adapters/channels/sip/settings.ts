// The keys that say how SIP travels. No message quotes a value, which can hold a secret.
import { isIP } from "node:net";
import { z } from "zod";
import { fileSetting } from "../../../rig/inputs/agent/settings.ts";
import { cureForShape } from "../../../rig/inputs/schema/shapes.ts";
import { choice } from "../../../rig/inputs/schema/values.ts";
import { parseUri, type SipUri } from "../../wire/sip/fields.ts";
import { evenPortsOf } from "../../wire/sip/port-range.ts";

const HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])$/i;
/** The rig writes these itself, and a second one would break the call. */
const OWN_HEADERS =
  /^(?:[cfiklmtvx]|via|from|to|call-id|cseq|contact|route|record-route|max-forwards|content-(?:length|type)|(?:proxy-)?authorization|session-expires|min-se|x-sidetone-call)$/i;

function problemWith(text: string, example: string): string | undefined {
  const uri = parseUri(text);
  if (!uri) return `This is not a SIP URI. Write one such as ${example}, with an IPv6 host in brackets.`;
  const transport = uri.parameters.get("transport")?.toLowerCase() ?? "tcp";
  if (/^wss?$/.test(transport)) return "SIP over WebSocket is the web-phone protocol. Write protocol: web-phone.";
  if (!/^(?:udp|tcp|tls)$/.test(transport)) return "This transport is not supported. Write ;transport=udp, tcp or tls.";
  if (uri.scheme === "sips" && transport === "udp") return "sips: means TLS, so remove ;transport=udp.";
  if (uri.user?.includes(":")) return "Remove the password from the URI, and give it as password, beside username.";
  return text.includes("?") ? "Remove the ? and what follows it, and give headers under headers." : undefined;
}

export function uriSetting(example: string, more: (uri: SipUri) => string | undefined = () => undefined) {
  return z.string(`Give a SIP address, such as ${example}.`).superRefine((text, context) => {
    const uri = parseUri(text);
    const message = problemWith(text, example) ?? (uri && more(uri));
    if (message) context.addIssue({ code: "custom", message });
  });
}

export function addressSetting(cure: string) {
  return z.string(cure).refine((address) => isIP(address) !== 0 && !/^[0.:]+$/.test(address), cure);
}

function line(cure: string) {
  return z.string(cure).regex(/^\P{Cc}+$/u, cure);
}

const host = (cure: string) => z.string(cure).regex(HOST, cure);
const pem = (what: string) =>
  fileSetting("Give the path of a PEM file.").optional().describe(`The PEM file of ${what}.`);
const PORTS_CURE = "Give a range of at least four ports, from 1024 to 65535, such as 20000-20099.";

/** For an end that dials or registers. */
const linkShape = {
  proxy: uriSetting("sip:sbc.example.com:5060;transport=tcp")
    .optional()
    .describe("An outbound proxy, which gets each INVITE and REGISTER."),
  register: uriSetting("sip:1001@pbx.example.com", ({ user }) =>
    user ? undefined : "Name the account too, such as sip:1001@pbx.example.com.",
  )
    .optional()
    .describe("The account to register, such as sip:1001@pbx.example.com."),
  username: line("Give the account's name, on one line.")
    .optional()
    .describe("The name for digest authentication. The default is the user in register."),
  password: line("Give the account's password, such as ${SIP_PASSWORD}.")
    .optional()
    .describe("The password for digest authentication, such as ${SIP_PASSWORD}."),
  tls: z
    .strictObject(
      {
        ca: pem("the authorities to trust, in place of Node's"),
        cert: pem("this end's certificate"),
        key: pem("this end's private key"),
        serverName: host("Give the name in the server's certificate, such as sbc.example.com.")
          .optional()
          .describe("The name that the server's certificate must have. The default is the host that is dialled."),
      },
      cureForShape("Write tls: { ca: ca.pem }. Its keys are ca, cert, key and serverName."),
    )
    .refine(({ cert, key }) => (cert === undefined) === (key === undefined), "Give both cert and key, or neither.")
    .optional()
    .describe("Certificates for TLS. Paths start from the agent file's folder."),
  publicAddress: addressSetting("Give the IP address at which the far end sees this machine, such as 203.0.113.7.")
    .optional()
    .describe("Behind NAT, the IP address to write in SIP and SDP."),
  ports: z
    .string(PORTS_CURE)
    .refine((range) => evenPortsOf(range) !== undefined, PORTS_CURE)
    .optional()
    .describe("The UDP ports that calls may open, such as 20000-20099."),
};

export const dialShape = {
  ...linkShape,
  localAddress: addressSetting(
    "Give one IP address of this machine that the agent can reach, with no port, such as 192.0.2.10.",
  )
    .optional()
    .describe("The IP address of this machine to call from. The default is the one on the route to the agent."),
  from: z
    .strictObject(
      {
        name: line("Give the name to show, on one line.").optional().describe("The display name."),
        user: line("Give the user, such as 1001.").optional().describe("The user, in place of the call's caller ID."),
        domain: host("Give a host with no port, such as example.com.").optional().describe("The domain."),
      },
      cureForShape(
        "Write from: { name: Test caller, domain: example.com }. The number comes from numbers, or from user.",
      ),
    )
    .optional()
    .describe("How the caller is written in From."),
  headers: z
    .record(
      z.string().regex(/^[\w.!%*+`'~-]+$/),
      line("Give the header's value on one line, in quotes."),
      "Write each header as Name: value, with no space in the name.",
    )
    .superRefine((headers, context) => {
      for (const name of Object.keys(headers).filter((one) => OWN_HEADERS.test(one))) {
        const message = `The rig writes ${name} itself. Remove it: from, proxy and password set the ones that can be set.`;
        context.addIssue({ code: "custom", path: [name], message });
      }
    })
    .refine((headers) => JSON.stringify(headers).length <= 4096, "Keep the headers under 4 KiB in all.")
    .optional()
    .describe("Further headers for the INVITE. {callerId} in a value stands for the call's caller ID."),
  redirectHosts: z
    .array(host("Give a host with no port, such as sbc2.example.com."), "Give a list, such as [sbc2.example.com].")
    .optional()
    .describe("Other hosts that a redirect may lead to. They are sent the credentials if they ask."),
};

export const listenShape = {
  transport: choice(["udp", "tcp", "tls"], "a transport")
    .optional()
    .describe("What to listen on. The default is udp, and tls needs tls.cert and tls.key."),
  ...linkShape,
};

export type LinkSettings = z.infer<z.ZodObject<typeof linkShape>> & { localAddress?: string };
export type DialSettings = z.infer<z.ZodObject<typeof dialShape>> & { uri: string };
export type ListenSettings = z.infer<z.ZodObject<typeof listenShape>>;

/** For the `superRefine` of an object that holds one of the shapes. */
export function checkAccount({ username, password, register }: LinkSettings, context: z.RefinementCtx): void {
  if (username !== undefined && password === undefined) {
    context.addIssue({ code: "custom", path: ["username"], message: "Add password, such as ${SIP_PASSWORD}." });
  } else if (password !== undefined && username === undefined && register === undefined) {
    context.addIssue({ code: "custom", path: ["password"], message: "Add username, the account's name." });
  }
}
