import { once } from "node:events";
import { Core } from "sip.js";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { systemClock } from "../../clock/system-clock.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { tap } from "../offer/offer.testing.ts";
import { WebCall } from "./call.ts";
import { newPhone, optionsOf, sessionHeaders } from "./phone.ts";
import { DEFAULT_CODECS, webPhoneProtocol } from "./protocol.ts";
import { SipSocket } from "./socket.ts";

export async function dialWebPhone(given, context = {}) {
  const settings = webPhoneProtocol.settings.parse({ uri: "sip:agent@pbx.test", ...given });
  const dial = await webPhoneProtocol.load();
  const target = { rung: "webrtc", settings, callId: "c1", from: "+15550100" };
  return tap(await dial(target, { clock: systemClock, signal: new AbortController().signal, ...context }));
}

/** Serves WebSockets for one test. */
export async function serveSip(onSocket, options = {}) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, ...options }).on("connection", onSocket);
  await once(server, "listening");
  const close = () => {
    for (const client of server.clients) client.terminate();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  return { url: `ws://127.0.0.1:${server.address().port}`, close };
}

/** A PBX that is made of the phone's own parts. `edit` changes the SDP of its answer. */
export async function listenAsPbx(onCall, { codecs = DEFAULT_CODECS, edit = (sdp) => sdp } = {}) {
  const { url, close } = await serveSip((webSocket, upgrade) => {
    const peer = new Peer(systemClock, "127.0.0.1", { codecs, ignoresBye: true });
    const call = new WebCall(systemClock, peer);
    const socket = new SipSocket(webSocket, upgrade.socket, {
      clock: systemClock,
      trace: (...seen) => call.trace(...seen),
    });
    const onInvite = (invite) => {
      const { message } = invite;
      const refuse = (statusCode) => invite.rejectable && invite.reject({ statusCode });
      invite.delegate = { onCancel: () => refuse(487) };
      invite.progress();
      const answer = async () => {
        await peer.accept("offer", message.body);
        const ours = await peer.describe("answer");
        const content = optionsOf({ headers: sessionHeaders(core), body: edit(ours) });
        call.establish(core, invite.accept({ statusCode: 200, ...content }).session, { ours, theirs: message.body });
        return call.connected(false);
      };
      const [callId, from] = [message.getHeader("X-Sidetone-Call"), message.from.uri.user];
      onCall({ rung: "webrtc", callId, from, answer, reject: (status = 486) => refuse(status), peer, webSocket });
    };
    const core = newPhone(socket, { address: new Core.URI("sip", "agent", "pbx.test") }, { onInvite });
    call.attach(socket, core);
  });
  return { settings: { url, uri: "sip:agent@pbx.test" }, close };
}
