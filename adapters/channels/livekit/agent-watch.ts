import type { DisconnectReason, RemoteParticipant, RemoteTrack, Room } from "@livekit/rtc-node";
import type { Ended } from "../../wire/websocket/endings.ts";
import type { Rtc } from "./sdk.ts";

const STATE = "lk.agent.state";
/** The track on which the framework plays ambience and typing sounds. */
const BACKGROUND = "background_audio";

interface Listener {
  changed(): void;
  note(summary: string): void;
  voice(track: RemoteTrack): void;
  ended(ended: Ended): void;
}

/** Follows the agent through a room's events. Start it before the room connects. */
export class AgentWatch {
  hasVoice = false;
  readonly #rtc: Rtc;
  readonly #room: Room;
  readonly #to: Listener;
  #agent: RemoteParticipant | undefined;
  #notedState: string | undefined;

  constructor(rtc: Rtc, room: Room, to: Listener) {
    const { RoomEvent, TrackKind } = rtc;
    this.#rtc = rtc;
    this.#room = room;
    this.#to = to;
    room
      .on(RoomEvent.ParticipantConnected, () => this.look())
      .on(RoomEvent.ParticipantAttributesChanged, () => this.look())
      .on(RoomEvent.TrackSubscribed, (track, publication) => {
        if (track.kind === TrackKind.KIND_AUDIO) this.#hear(track, publication.name);
      })
      .on(RoomEvent.ParticipantDisconnected, (participant) => {
        if (participant === (this.#agent ?? participant)) to.ended(this.#left(participant.disconnectReason));
      })
      .on(RoomEvent.Disconnected, (reason) => to.ended(this.#putOut(reason)))
      // What the agent says meanwhile is never heard, so the call could not be judged fairly.
      .on(RoomEvent.Reconnecting, () => to.ended(this.#putOut(undefined)));
  }

  get joined(): boolean {
    return this.#agent !== undefined;
  }

  /** Absent for an agent that is not built on LiveKit's framework. */
  get state(): string | undefined {
    return this.#agent?.attributes[STATE];
  }

  /** Also call it once the room has connected: those who were there already raise no event. */
  look(): void {
    const others = [...this.#room.remoteParticipants.values()];
    const agent = others.find(({ attributes }) => attributes[STATE]) ?? this.#agent ?? others[0];
    if (agent && agent !== this.#agent) this.#to.note(`${agent.identity} joined`);
    this.#agent = agent;
    if (this.state !== this.#notedState) this.#to.note(`${STATE}: ${this.state}`);
    this.#notedState = this.state;
    this.#to.changed();
  }

  #hear(track: RemoteTrack, name: string | undefined): void {
    if (name === BACKGROUND) this.#to.note(`The track ${BACKGROUND} is not listened to.`);
    else {
      this.hasVoice = true;
      this.#to.voice(track);
    }
    this.look();
  }

  #left(reason: DisconnectReason | undefined): Ended {
    const { SIGNAL_CLOSE, CONNECTION_TIMEOUT, MEDIA_FAILURE, SERVER_SHUTDOWN } = this.#rtc.DisconnectReason;
    if (reason === SERVER_SHUTDOWN) return this.#putOut(reason);
    return [SIGNAL_CLOSE, CONNECTION_TIMEOUT, MEDIA_FAILURE].some((each) => each === reason)
      ? { how: "lost", detail: "The agent lost its connection to the room." }
      : { how: "hung-up", detail: "The agent left the room." };
  }

  /** Agents hang up by deleting the room or removing the caller. */
  #putOut(reason: DisconnectReason | undefined): Ended {
    const reasons = this.#rtc.DisconnectReason;
    if (reason === reasons.ROOM_DELETED) return { how: "hung-up", detail: "The agent deleted the room." };
    if (reason === reasons.PARTICIPANT_REMOVED) return { how: "hung-up", detail: "The agent removed the caller." };
    const why = reason === undefined ? "" : ` (${reasons[reason]})`;
    return { how: "rig-fault", detail: `The caller lost its connection to the LiveKit server${why}.` };
  }
}
