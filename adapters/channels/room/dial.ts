import type { Router } from "mediasoup/types";
import { messageOf, type RigError } from "../../../rig/model/errors.ts";
import type { Dial, DialContext, Target } from "../../../rig/ports/channel.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { httpRequest } from "../../wire/http/request.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import { hostPort } from "../../wire/sip/network.ts";
import type { Ended } from "../../wire/websocket/endings.ts";
import { Link } from "../../wire/websocket/link.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { warmUp } from "../offer/warm-up.ts";
import { callHeaders } from "../web-settings.ts";
import { callerPeer, seatCaller } from "./caller.ts";
import { type Door, openDoor } from "./door.ts";
import { atStep, leftEarly, nobodyCame, rangOut, WORKER_DIED, workerTooSlow } from "./failures.ts";
import type { Invitation } from "./messages.ts";
import { ROOM_CODECS } from "./participant.ts";
import type { RoomSettings } from "./protocol.ts";
import { serveRequests } from "./requests.ts";
import { openRoom, type Room } from "./room.ts";
import { sharedWorker } from "./worker.ts";

/** Without a worker it still loads, so that a run's other channels go ahead. Each call then says what is missing. */
export async function loadDial(): Promise<Dial<RoomSettings>> {
  sharedWorker().catch(() => {});
  await warmUp();
  return (target, context) => new HostedCall(target, context).dial();
}

/** A call in a room that the rig hosts. It is answered when the agent, which already consumes, produces. */
class HostedCall {
  readonly #target: Target<RoomSettings>;
  readonly #context: DialContext;
  readonly #peer: Peer;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #closing = new AbortController();
  #router: Router | undefined;
  #room: Room | undefined;
  #door: Door | undefined;
  #link: Link | undefined;
  #tooLate: () => RigError = workerTooSlow;
  /** Set until the answer. */
  #fail: ((error: unknown) => void) | undefined;
  #closed: Promise<unknown> | undefined;

  constructor(target: Target<RoomSettings>, context: DialContext) {
    this.#target = target;
    this.#context = context;
    this.#peer = callerPeer(context);
  }

  async dial(): Promise<Wire> {
    try {
      const connect = () =>
        new Promise<Wire>((answer, fail) => {
          this.#fail = fail;
          this.#host(answer).catch((error: unknown) => this.#fail?.(error));
        });
      return await beforeDeadline(this.#context, connect, () => this.#tooLate());
    } catch (error) {
      await this.#close();
      throw error;
    }
  }

  async #host(answer: (wire: Wire) => void): Promise<void> {
    const { settings } = this.#target;
    const router = await (await sharedWorker()).createRouter({ mediaCodecs: ROOM_CODECS });
    if (this.#closed) return router.close();
    this.#router = router.on("workerclose", () => this.#end({ how: "rig-fault", detail: WORKER_DIED }));
    const caller = await seatCaller(router, this.#peer);
    // The caller's connection is to the rig's own worker, so the agent cannot break it.
    const dropped = (why: string) => this.#end({ how: "rig-fault", detail: `Worker: it dropped the caller. ${why}` });
    caller.wire.catch((error: unknown) => dropped(messageOf(error)));
    this.#peer.listen((input) => {
      if (input.type === "ended") dropped(input.detail);
      else if (input.type !== "signal") this.#inputs.post(input);
    });
    const room = await openRoom(router, caller, settings, {
      note: (summary) => this.#note("received", summary),
      end: (ended) => this.#end(ended),
    });
    if (this.#closed) return;
    this.#room = room;
    this.#door = openDoor(settings.listen, (socket) => {
      const link = new Link(socket, this.#context.clock, "agent");
      this.#link = link;
      this.#tooLate = () => room.failure();
      link.listen((input) => (input.type === "ended" ? this.#end(input) : this.#inputs.post(input)));
      serveRequests(link, room, () => caller.wire.then((wire) => answer(this.#answered(wire, link))));
    });
    await this.#invite(this.#door);
  }

  #answered({ sampleRate, sendDelayMs, carrier, pack }: Wire, link: Link): Wire {
    this.#fail = undefined;
    return {
      sampleRate,
      sendDelayMs,
      carrier,
      pack,
      pressKey: (key, lengthMs) => link.send({ key, lengthMs }),
      listen: (listener) => this.#inputs.listen(listener),
      hangUp: () => this.#close(),
    };
  }

  /** The agent may join before it responds, or respond only when the call is over. */
  async #invite(door: Door): Promise<void> {
    const { settings, callId, from } = this.#target;
    const host = hostPort({ host: settings.publicAddress ?? settings.listen.host, port: await door.port });
    this.#tooLate = () => rangOut(settings.url);
    this.#note("sent", `Invitation to a room at ${host}`);
    const { status } = await httpRequest({
      url: settings.url,
      headers: { "Content-Type": "application/json", ...callHeaders(this.#target) },
      body: JSON.stringify({ room: `ws://${host}${door.path}`, callId, from } satisfies Invitation),
      signal: this.#closing.signal,
      what: "the invitation",
    }).catch((error: unknown) => Promise.reject(atStep("Webhook", error)));
    this.#note("received", `HTTP ${status}`);
    if (!this.#link) this.#tooLate = () => nobodyCame(host);
  }

  #note(direction: "sent" | "received", summary: string): void {
    this.#inputs.post({ type: "signal", atMs: this.#context.clock.nowMs(), direction, summary });
  }

  #end({ how, detail }: Ended): void {
    const end = () => {
      this.#inputs.post({ type: "ended", how, detail });
      void this.#close();
    };
    if (this.#fail) this.#fail(leftEarly({ how, detail }));
    else if (how === "hung-up") void this.#room?.drain().then(end);
    else end();
  }

  async #close(): Promise<void> {
    this.#inputs.close();
    this.#closing.abort();
    this.#door?.close();
    this.#closed ??= Promise.all([this.#link?.hangUp(), this.#peer.close()]);
    this.#router?.close();
    await this.#closed;
  }
}
