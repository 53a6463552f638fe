import { randomBytes } from "node:crypto";
import type { RoomServiceClient } from "livekit-server-sdk";
import type { Target } from "../../../rig/ports/channel.ts";
import type { LiveKitSettings } from "./protocol.ts";
import type { Sdk } from "./sdk.ts";

export const CALLER = "sidetone-caller";

/** The server closes a room by itself this soon, should the rig die before it can. */
const ABANDONED_S = 10;
/** Longer than the dialling may take, which has a deadline of its own. */
const REQUEST_TIMEOUT_S = 20;

/** One call's room, as the server's API sees it. */
export class ServerRoom {
  /** A token's dispatch applies only to a room that it creates, so no name is used twice. */
  readonly name: string;
  readonly #sdk: Sdk["server"];
  readonly #target: Target<LiveKitSettings>;
  readonly #client: RoomServiceClient;

  constructor(sdk: Sdk["server"], target: Target<LiveKitSettings>) {
    const { url, apiKey, apiSecret } = target.settings;
    this.name = `sidetone-${target.callId}-${randomBytes(4).toString("hex")}`;
    this.#sdk = sdk;
    this.#target = target;
    const options = { failover: false, requestTimeout: REQUEST_TIMEOUT_S };
    this.#client = new sdk.RoomServiceClient(new URL(url).href, apiKey, apiSecret, options);
  }

  /** Tries the address and the key over plain HTTP, whose failures are clearer than the native library's. */
  async greet(): Promise<void> {
    await this.#client.listRooms([this.name]);
  }

  /**
   * The agent is dispatched by the caller's joining, so that it cannot greet an empty room. A named dispatch also
   * keeps out any agent with no name, which would otherwise answer in its place.
   */
  token(): Promise<string> {
    const { AccessToken, RoomAgentDispatch, RoomConfiguration } = this.#sdk;
    const { callId, from, settings } = this.#target;
    const { apiKey, apiSecret, agentName, metadata } = settings;
    const attributes = { ...settings.attributes, "sidetone.call": callId, "sidetone.from": from };
    const token = new AccessToken(apiKey, apiSecret, { identity: CALLER, attributes, ttl: "10m" });
    token.addGrant({ roomJoin: true, room: this.name, canPublish: true, canSubscribe: true, canPublishData: true });
    const config = new RoomConfiguration({
      emptyTimeout: ABANDONED_S,
      departureTimeout: ABANDONED_S,
      agents: [
        new RoomAgentDispatch({
          agentName,
          metadata: typeof metadata === "object" ? JSON.stringify(metadata) : metadata,
        }),
      ],
    });
    // The SDK would write out its newest fields, however empty, and an older server refuses a token that has them.
    token.roomConfig = Object.assign(config, { toJSON: () => config.toJson() });
    return token.toJwt();
  }

  delete(): Promise<void> {
    return this.#client.deleteRoom(this.name);
  }
}
