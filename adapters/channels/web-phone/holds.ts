import type { CallChange, ChangeResult, Direction } from "../../../rig/model/telephony.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { type Agreement, agreementIn } from "../../wire/ice/agreement.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import { receives, sends } from "../../wire/sdp/agreement.ts";
import { type Header, statusText } from "../../wire/sip/message.ts";
import { revised, transportIn } from "./descriptions.ts";
import type { Asking, Requests } from "./dialog.ts";

interface HoldOptions {
  peer: Peer;
  requests: Requests;
  /** The offer and answer that set the call up. */
  first: { ours: string; theirs: string };
  headers: Header[];
  post(input: WireInput): void;
}

const unasked = (detail: string): ChangeResult => ({ accepted: false, unasked: true, detail });

/** The re-INVITEs of a connected call, either way. They can change who sends audio, and not its codec or its path. */
export class Holds {
  readonly #options: HoldOptions;
  #version = 0;
  /** What this end wants. */
  #direction: Direction = "sendrecv";
  #held = false;
  /** The far end's re-INVITE that has been answered, until its ACK comes. */
  #unacknowledged: { offered: boolean; done: Promise<void>; finish(): void } | undefined;

  constructor(options: HoldOptions) {
    this.#options = options;
  }

  async change(change: CallChange): Promise<ChangeResult> {
    const { requests, headers } = this.#options;
    if (change.kind !== "hold" && change.kind !== "resume") return unasked("A web phone can only hold and resume.");
    await this.#unacknowledged?.done;
    const body = this.#describe(change.kind === "hold" ? change.direction : "sendrecv", "actpass");
    if (requests.closed || !body) return unasked("The call had ended.");
    const response = await requests.send("INVITE", { headers, body });
    if (!response) return { accepted: false, detail: "The re-INVITE got no answer." };
    const result = { status: response.status, codec: this.#options.peer.media.agreement?.codec };
    const answered = `The re-INVITE was answered ${statusText(response)}`;
    // RFC 3261 §14.1: two that cross are both refused, which is no fault of either end's.
    if (response.status === 491) return { ...result, ...unasked(`${answered}: it crossed one of the far end's.`) };
    if (response.status >= 300) return { accepted: false, ...result, detail: `${answered}.` };
    const theirs = this.#read(response.body);
    if (!theirs) return { accepted: false, ...result, detail: `${answered}, with SDP that cannot be used.` };
    this.#direction = change.kind === "hold" ? change.direction : "sendrecv";
    this.#agree(theirs);
    const { direction } = theirs;
    return { accepted: true, ...result, direction, detail: `${answered}, ${direction} in ${result.codec}.` };
  }

  /** One with no offer is sent ours, and its ACK brings the answer. */
  takeInvite({ request, respond }: Asking): void {
    const { peer, headers } = this.#options;
    const theirs = this.#read(request.body);
    if (request.body && !theirs) {
      peer.note("received", "The re-INVITE was refused: a web phone cannot change its codec, or restart ICE or DTLS");
      respond(488);
      return;
    }
    const setup = peer.connection.dtlsTransports[0]?.role === "server" ? "passive" : "active";
    const body = theirs
      ? this.#describe(answerTo(theirs.direction, this.#direction), setup, theirs)
      : this.#describe(this.#direction, "actpass");
    let finish = () => {};
    const done = new Promise<void>((resolve) => (finish = resolve));
    this.#unacknowledged = { offered: !theirs, done, finish };
    respond(200, { headers, body });
    if (theirs) this.#agree(theirs);
  }

  takeAck(body: string): void {
    const theirs = this.#unacknowledged?.offered ? this.#read(body) : undefined;
    if (theirs) this.#agree(theirs);
    this.close();
  }

  /** Stops waiting for an ACK. */
  close(): void {
    this.#unacknowledged?.finish();
    this.#unacknowledged = undefined;
  }

  #describe(direction: Direction, setup: string, agreement = this.#options.peer.media.agreement): string | undefined {
    return agreement && revised(this.#options.first.ours, { version: ++this.#version, direction, setup, agreement });
  }

  /** Undefined unless the call can go on with the same codec, under the same payload type, over the same path. */
  #read(sdp: string): Agreement | undefined {
    const { peer, first } = this.#options;
    const current = peer.media.agreement;
    if (!current || transportIn(sdp) !== transportIn(first.theirs)) return undefined;
    try {
      const theirs = agreementIn(sdp, [current.codec]);
      return theirs.audioType === current.audioType ? theirs : undefined;
    } catch {
      return undefined;
    }
  }

  /** A far end that is on hold may well say `inactive`, so only what it says at other times is a hold of its own. */
  #agree({ direction }: Agreement): void {
    this.#options.peer.media.direct(this.#direction, direction);
    const held = !receives(direction);
    if (this.#direction !== "sendrecv" || held === this.#held) return;
    this.#held = held;
    this.#options.post({ type: "held", held });
  }
}

function answerTo(theirs: Direction, wanted: Direction): Direction {
  if (sends(wanted) && receives(theirs)) return receives(wanted) && sends(theirs) ? "sendrecv" : "sendonly";
  return receives(wanted) && sends(theirs) ? "recvonly" : "inactive";
}
