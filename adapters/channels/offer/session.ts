import { RigError } from "../../../rig/model/errors.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { type HttpResponse, httpRequest } from "../../wire/http/request.ts";
import { attributeIn, END_OF_CANDIDATES } from "../../wire/ice/description.ts";
import { callHeaders } from "../web-settings.ts";
import type { OfferSettings } from "./protocol.ts";
import { sdpIn, sessionIn, trickledIn } from "./signalling.ts";

/** The HTTP side of one call: as Pipecat's SmallWebRTC has it, or as WHIP (RFC 9725) does. */
export class HttpSession {
  readonly #target: Target<OfferSettings>;
  readonly #isBare: boolean;
  #offer = "";
  #answer: HttpResponse | undefined;

  constructor(target: Target<OfferSettings>) {
    this.#target = target;
    this.#isBare = target.settings.format === "sdp";
  }

  /** Gives the answer. */
  async offer(sdp: string, signal: AbortSignal): Promise<string> {
    const { url, requestData } = this.#target.settings;
    this.#offer = sdp;
    this.#answer = await httpRequest({
      url,
      headers: { "Content-Type": this.#isBare ? "application/sdp" : "application/json", ...callHeaders(this.#target) },
      body: this.#isBare ? sdp : JSON.stringify({ sdp, type: "offer", request_data: requestData }),
      signal,
      what: "the offer",
    });
    return sdpIn(this.#answer.text);
  }

  /** Sends candidates, and gives any that come back. */
  async trickle(lines: string[], last: boolean, signal: AbortSignal): Promise<string[]> {
    const request = this.#isBare ? this.#fragment(lines, last) : this.#list(lines, last);
    if (!request) {
      const lack = this.#isBare ? "no Location on its own host" : "no pc_id";
      throw new RigError({
        code: "unreachable",
        message: `Trickle ICE failed: the answer from ${hostOf(this.#target.settings.url)} has ${lack}.`,
        hint: "Remove trickle from the channel, so that the offer has all its candidates.",
      });
    }
    const headers = { ...callHeaders(this.#target), ...request.headers };
    const { text } = await httpRequest({ ...request, method: "PATCH", headers, signal, what: "the ICE candidates" });
    return trickledIn(text);
  }

  /** The media has its own goodbyes, so a far end that takes no DELETE is not at fault. */
  async end(signal: AbortSignal): Promise<void> {
    const url = this.#resource();
    if (url) await httpRequest({ url, method: "DELETE", headers: callHeaders(this.#target), signal }).catch(() => {});
  }

  #list(lines: string[], last: boolean) {
    const id = sessionIn(this.#answer?.text ?? "");
    const section = { sdp_mid: attributeIn(this.#offer, "mid"), sdp_mline_index: 0 };
    // An empty candidate ends the list.
    const texts = [...lines.map((line) => line.slice("a=".length)), ...(last ? [""] : [])];
    const body = JSON.stringify({ pc_id: id, candidates: texts.map((candidate) => ({ candidate, ...section })) });
    return id ? { url: this.#target.settings.url, headers: { "Content-Type": "application/json" }, body } : undefined;
  }

  #fragment(lines: string[], last: boolean) {
    const [url, tag] = [this.#resource(), this.#answer?.headers.etag];
    const own = ["mid", "ice-ufrag", "ice-pwd"].map((name) => `a=${name}:${attributeIn(this.#offer, name)}`);
    const media = /^m=audio.*/m.exec(this.#offer)?.[0];
    const body = [media, ...own, ...lines, ...(last ? [END_OF_CANDIDATES] : []), ""].join("\r\n");
    const headers = { "Content-Type": "application/trickle-ice-sdpfrag", ...(tag ? { "If-Match": tag } : {}) };
    return url ? { url, headers, body } : undefined;
  }

  /** One on another host is not followed, since the request carries the channel's credentials. */
  #resource(): string | undefined {
    const base = new URL(this.#target.settings.url);
    const location = this.#isBare ? this.#answer?.headers.location : undefined;
    const url = location && URL.canParse(location, base.href) ? new URL(location, base) : undefined;
    if (url?.origin !== base.origin) return undefined;
    return Object.assign(url, { username: base.username, password: base.password }).href;
  }
}
