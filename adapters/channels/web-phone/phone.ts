// sip.js's core does the transactions, dialogs and digests. Its outer layer would only add a browser's media and timers.
import { randomBytes } from "node:crypto";
import { Core } from "sip.js";
import { newToken } from "../../wire/sip/compose.ts";
import { type Content, type Header, header, parseMessage, type SipResponse } from "../../wire/sip/message.ts";
import type { SipSocket } from "./socket.ts";

const ALLOW: Header = ["Allow", "INVITE, ACK, CANCEL, BYE, INFO, NOTIFY, OPTIONS, REFER"];

interface Account {
  /** Who calls. */
  address: Core.URI;
  name?: string;
  username?: string;
  password?: string;
}

export function newPhone(socket: SipSocket, account: Account, delegate?: Core.UserAgentCoreDelegate) {
  const { address, name = "", username, password } = account;
  // Its log holds whole messages, digests included.
  const loggerFactory = Object.assign(new Core.LoggerFactory(), { builtinEnabled: false });
  // RFC 7118 §5.2: a browser does not know its own address.
  const uri = new Core.URI("sip", newToken(), `h${randomBytes(6).toString("hex")}.invalid`, undefined, {
    transport: "ws",
  });
  const core = new Core.UserAgentCore(
    {
      aor: address,
      contact: { uri, pubGruu: undefined, tempGruu: undefined, toString: () => `<${uri}>` },
      displayName: name.replace(/["\\]/g, "\\$&"),
      loggerFactory,
      hackViaTcp: false,
      routeSet: [],
      sipjsId: newToken(),
      supportedOptionTags: ["outbound"],
      supportedOptionTagsResponse: ["outbound"],
      userAgentHeaderFieldValue: "Sidetone",
      viaForceRport: true,
      viaHost: uri.host,
      authenticationFactory: () =>
        password === undefined
          ? undefined
          : new Core.DigestAuthentication(loggerFactory, undefined, username, password),
      transportAccessor: () => socket,
    },
    delegate,
  );
  socket.onMessage = (text) => {
    try {
      const message = Core.Parser.parseMessage(withoutReferTo(text), loggerFactory.getLogger("parser"));
      if (message) message.data = text;
      if (message instanceof Core.IncomingRequestMessage) core.receiveIncomingRequestFromTransport(message);
      else if (message) core.receiveIncomingResponseFromTransport(message);
    } catch {
      // sip.js throws on some messages that break the rules. A browser's phone loses them too.
    }
  };
  return core;
}

/** sip.js drops a whole REFER whose target is `tel:`. The target is read from the message's own text instead. */
function withoutReferTo(text: string): string {
  return text.startsWith("REFER ") ? text.replace(/^(?:refer-to|r)[ \t]*:/gim, "X-$&") : text;
}

/** What goes with every INVITE, and with the answer to one. */
export function sessionHeaders(core: Core.UserAgentCore): Header[] {
  return [contactOf(core), ALLOW];
}

export function contactOf(core: Core.UserAgentCore): Header {
  return ["Contact", core.configuration.contact.toString()];
}

/** Our headers and body, as sip.js takes them. The body is SDP unless a header says otherwise. */
export function optionsOf({ headers = [], body }: Partial<Content>): Core.RequestOptions {
  const contentType = header({ headers }, "Content-Type") ?? "application/sdp";
  const contentDisposition = contentType === "application/sdp" ? "session" : "render";
  return {
    extraHeaders: headers
      .filter(([name]) => name !== "Content-Type")
      .map(([name, value]) => `${name}: ${value}`.replace(/[\r\n]/g, " ")),
    body: body ? { contentDisposition, contentType, content: body } : undefined,
  };
}

/** Undefined for the one that sip.js makes up when none came in time. */
export function responseOf({ message }: Core.IncomingResponse): SipResponse | undefined {
  const response = parseMessage(Buffer.from(message.data ?? ""));
  return response && "status" in response ? response : undefined;
}

/** The delegate for a request whose final response is all that matters. */
export function onFinal(settle: (response: SipResponse | undefined) => void): Core.OutgoingRequestDelegate {
  const take = (response: Core.IncomingResponse) => settle(responseOf(response));
  return { onAccept: take, onRedirect: take, onReject: take };
}
