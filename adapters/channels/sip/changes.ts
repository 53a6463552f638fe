import { messageOf } from "../../../rig/model/errors.ts";
import type { CallChange, ChangeResult } from "../../../rig/model/telephony.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { statusText } from "../../wire/sip/message.ts";
import type { MediaSession } from "./media-session.ts";
import type { Offers } from "./offers.ts";

interface ChangeOptions {
  media: MediaSession;
  offers: Offers;
  method: "INVITE" | "UPDATE";
  isOver(): boolean;
  onInput(input: WireInput): void;
}

function unasked(detail: string): ChangeResult {
  return { accepted: false, unasked: true, detail };
}

/** What this end does to a connected call, and who has it on hold. */
export class Changes {
  readonly #options: ChangeOptions;
  #holding = false;
  #held = false;

  constructor(options: ChangeOptions) {
    this.#options = options;
  }

  make(change: CallChange): Promise<ChangeResult> {
    return this.#options.offers.inTurn(() =>
      this.#make(change).catch((error: unknown) => unasked(`The change could not be offered: ${messageOf(error)}.`)),
    );
  }

  /** A far end that is on hold may well say `inactive`, so only what it says at other times counts. */
  noteAgreement(): void {
    const held = this.#options.media.agreed?.held ?? false;
    if (this.#holding || held === this.#held) return;
    this.#held = held;
    this.#options.onInput({ type: "held", held });
  }

  async #make(change: CallChange): Promise<ChangeResult> {
    const { media, isOver } = this.#options;
    if (isOver()) return unasked("The call had ended.");
    switch (change.kind) {
      case "new-ssrc":
        media.newSsrc();
        return { accepted: true, codec: media.agreed?.codec, detail: "The audio goes on under a new SSRC." };
      case "timestamp-jump":
        media.jumpTimestamp();
        return { accepted: true, codec: media.agreed?.codec, detail: "The audio's timestamps have jumped." };
      case "hold":
        return this.#offer(() => media.offer({ direction: change.direction }), true);
      case "resume":
        return this.#offer(() => media.offer({ direction: "sendrecv" }), false);
      case "move-port":
        return this.#offer(() => media.movePort().then(() => media.offer()));
      case "codec": {
        const codec = change.codec === "other" ? media.otherCodec() : change.codec;
        if (!codec) return unasked("The two ends have no other codec in common.");
        if (codec === media.agreed?.codec) return unasked(`The call is already in ${codec}.`);
        return this.#offer(() => media.offer({ codec }));
      }
    }
  }

  async #offer(prepare: () => Promise<string> | string, holding = this.#holding): Promise<ChangeResult> {
    const { media, offers, method } = this.#options;
    const name = method === "INVITE" ? "re-INVITE" : method;
    const { response, agreed } = await offers.exchange(method, prepare);
    if (!response) return { accepted: false, detail: `The ${name} got no answer before the call ended.` };
    const result = { status: response.status, codec: media.agreed?.codec };
    const answered = `The ${name} was answered ${statusText(response)}`;
    if (!agreed) {
      const problem = response.status < 300 ? `, with SDP that cannot be used: ${media.problem}` : "";
      return { accepted: false, ...result, detail: `${answered}${problem}.` };
    }
    this.#holding = holding;
    this.noteAgreement();
    const direction = media.agreed?.direction;
    return { accepted: true, ...result, direction, detail: `${answered}, ${direction} in ${result.codec}.` };
  }
}
