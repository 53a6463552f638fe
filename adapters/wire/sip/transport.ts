import { parameterOf, sentByOf, splitOutside } from "./fields.ts";
import { type Header, isRequest, parseMessage, type SipMessage, type SipRequest, writeMessage } from "./message.ts";
import type { DatagramSocket, Endpoint } from "./network.ts";

/** Carries whole messages (RFC 3261 §18). It may lose, repeat or reorder them. */
export interface Transport {
  /** As written in Via. */
  readonly protocol: string;
  send(message: SipMessage, to: Endpoint): void;
  /** `replyTo` is where an answer to the message goes. What is not SIP is dropped. */
  listen(listener: (message: SipMessage, replyTo: Endpoint) => void): void;
  close(): Promise<void>;
}

export function udpTransport(socket: DatagramSocket): Transport {
  return {
    protocol: "UDP",
    send: (message, to) => socket.send(writeMessage(message), to),
    listen: (listener) =>
      socket.listen((bytes, source) => {
        const message = parseMessage(bytes);
        if (!message) return;
        if (isRequest(message)) listener(...noteSource(message, source));
        else listener(message, source);
      }),
    close: () => socket.close(),
  };
}

/** RFC 3261 §18.2 and RFC 3581: the top Via learns where the request really came from. */
function noteSource(request: SipRequest, source: Endpoint): [SipRequest, Endpoint] {
  const at = request.headers.findIndex(([name]) => name.toLowerCase() === "via");
  const [top = "", ...others] = splitOutside(request.headers[at]?.[1] ?? "", ",");
  const symmetric = parameterOf(top, "rport") !== undefined;
  const kept = splitOutside(top, ";").filter((part) => !/^(rport|received)\s*(=|$)/i.test(part));
  const noted = [...kept, `received=${source.host}`, ...(symmetric ? [`rport=${source.port}`] : [])].join(";");
  const via: Header = ["Via", [noted, ...others].join(", ")];
  const port = symmetric ? source.port : (sentByOf(top)?.port ?? source.port);
  return [
    { ...request, headers: request.headers.with(at, via) },
    { host: source.host, port },
  ];
}
