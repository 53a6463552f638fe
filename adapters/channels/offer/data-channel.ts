import type { RTCDataChannel } from "werift";
import { count, quote } from "../../../rig/model/wording.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import type { OfferSettings } from "./protocol.ts";

export const MAX_NOTED_MESSAGES = 1000;
const MAX_NOTED_CHARS = 400;

/** Opens our data channel, and puts what the agent sends on any channel on the call's timeline. */
export function openDataChannel(peer: Peer, { label = "chat", send = [] }: OfferSettings["dataChannel"] = {}) {
  let noted = 0;
  const follow = (channel: RTCDataChannel) =>
    channel.onMessage.subscribe((message) => {
      if (++noted > MAX_NOTED_MESSAGES + 1) return;
      const what = typeof message === "string" ? quote(message, MAX_NOTED_CHARS) : count(message.length, "byte");
      const full = `Data channel messages after the first ${MAX_NOTED_MESSAGES} are not listed`;
      peer.note("received", noted > MAX_NOTED_MESSAGES ? full : `Data channel ${quote(channel.label, 40)}: ${what}`);
    });
  const ours = peer.connection.createDataChannel(label);
  follow(ours);
  peer.connection.onDataChannel.subscribe(follow);
  hangUpOnClose(peer, ours);
  ours.stateChanged.subscribe((state) => {
    if (state !== "open" || send.length === 0) return;
    // They can hold a token, so only their number is kept.
    const name = `Data channel ${quote(label, 40)}`;
    try {
      for (const message of send) ours.send(typeof message === "string" ? message : JSON.stringify(message));
      peer.note("sent", `${name}: ${count(send.length, "opening message")}`);
    } catch {
      peer.note("sent", `${name}: an opening message is larger than the agent takes, so it and the rest were not sent`);
    }
  });
  return ours;
}

/** The closing of an open data channel is a hang-up. */
export function hangUpOnClose(peer: Peer, channel: RTCDataChannel): void {
  let opened = channel.readyState === "open";
  channel.stateChanged.subscribe((state) => {
    opened ||= state === "open";
    if (opened && state === "closed") peer.farEndHungUp("data channel close");
  });
}
