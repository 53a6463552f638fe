import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocketServer } from "ws";
import { stringify } from "yaml";
import { SampleReader } from "../../adapters/channels/pcm/samples.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { type Endpoint, hostPort } from "../../adapters/wire/sip/network.ts";
import { Link } from "../../adapters/wire/websocket/link.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../rig/model/limits.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import { shareRecogniser } from "../../simulators/agent/voice/shared-recogniser.ts";
import { Copilot } from "../../simulators/copilot/copilot.ts";
import type { CopilotDefect } from "../../simulators/copilot/defects.ts";

export interface ReferenceCopilot {
  /** The text of an agent file that reaches it. */
  agentFile: string;
  close(): Promise<void>;
}

/** Without a recogniser, it turns audio down. Port 0 takes any that is free. */
export async function serveReferenceCopilot(
  address: Endpoint,
  defects: CopilotDefect[],
  hearing?: Recogniser,
): Promise<ReferenceCopilot> {
  const recogniser = hearing && shareRecogniser(hearing);
  const server = new WebSocketServer({ ...address, path: "/copilot", maxPayload: MAX_MESSAGE_BYTES });
  server.on("connection", (socket) => {
    const link = new Link(socket, clock, "caller");
    const copilot = new Copilot({ clock, defects, recogniser, send: (message) => link.send(message) });
    const reader = new SampleReader();
    link.read({
      event: (message) => (message.input === "audio" && !recogniser ? link.reject() : copilot.receive(message)),
      bytes: (bytes) => copilot.hear(reader.read(bytes)),
    });
  });
  await once(server, "listening").catch((error: unknown) => {
    const message = `The reference copilot cannot listen on ${hostPort(address)}: ${messageOf(error)}.`;
    throw new RigError({ code: "bad-input", message, hint: "Stop what is using the port, or choose another." });
  });
  const { port } = server.address() as AddressInfo;
  const channel = () => ({ protocol: "copilot", url: `ws://${hostPort({ ...address, port })}/copilot` });
  return {
    agentFile: stringify({
      name: "northwind-copilot",
      version: ["reference", ...defects].join("+"),
      channels: { text: channel(), ...(recogniser && { audio: channel() }) },
    }),
    async close() {
      for (const socket of server.clients) socket.terminate();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
