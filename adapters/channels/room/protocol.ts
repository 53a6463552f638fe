import { isIP } from "node:net";
import { z } from "zod";
import { hostAndPort } from "../../../rig/inputs/agent/address.ts";
import type { Protocol } from "../../../rig/ports/channel.ts";
import { headersSetting, urlSetting } from "../web-settings.ts";

const LISTEN_CURE = "Write an IP address of this machine and a port, such as 192.0.2.10:8702, or one of the two.";
const PORTS_CURE = "Write the first and last port, such as 20000-20099. Each call needs two.";
const PUBLIC_CURE = "Give the IP address at which the agent reaches this machine, with no port, such as 203.0.113.7.";

const isWildcard = (address: string) => /^[0.:]+$/.test(address);

const listen = z.string(LISTEN_CURE).transform((written, context) => {
  const text = written.trim().replace(/^localhost\b/i, "127.0.0.1");
  const address = isIP(text) ? { host: text, port: 0 } : hostAndPort(text);
  if (address && isIP(address.host)) return address;
  context.addIssue({ code: "custom", message: LISTEN_CURE });
  return z.NEVER;
});

const ports = z.string(PORTS_CURE).transform((written, context) => {
  const [min = 0, max = 0] = /^\s*(\d+)\s*[-–]\s*(\d+)\s*$/.exec(written)?.slice(1).map(Number) ?? [];
  if (min > 0 && min < max && max <= 65_535) return { min, max };
  context.addIssue({ code: "custom", message: PORTS_CURE });
  return z.NEVER;
});

const settings = z
  .strictObject({
    url: urlSetting(/^https?$/, "Give the http:// or https:// URL of the agent's webhook.").describe(
      "The webhook that invites the agent into a room, such as http://127.0.0.1:8700/room.",
    ),
    headers: headersSetting,
    listen: listen
      .prefault("127.0.0.1:0")
      .describe("The address of the room's signalling and media, and the signalling port. The default is loopback."),
    publicAddress: z
      .string(PUBLIC_CURE)
      .refine((address) => isIP(address) !== 0 && !isWildcard(address), PUBLIC_CURE)
      .optional()
      .describe("The IP address that the agent is given in place of that of listen, as behind NAT."),
    ports: ports.optional().describe("The UDP ports for the agent's media, such as 20000-20099."),
  })
  .refine(({ listen, publicAddress }) => publicAddress !== undefined || !isWildcard(listen.host), {
    path: ["listen"],
    error: "The agent cannot be told to join at this address. Set publicAddress, or listen on one address.",
  });

export type RoomSettings = z.infer<typeof settings>;

export const roomProtocol: Protocol<RoomSettings> = {
  name: "mediasoup",
  rungs: ["webrtc"],
  settings,
  addressKey: "url",
  capabilities: () => ({ sends: "audio", hears: "audio", keys: true }),
  carries: "audio",
  sampleRate: () => 16_000,
  load: async () => (await import("./dial.ts")).loadDial(),
};
