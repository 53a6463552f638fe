import { dialByHand, field, sdp } from "./network.testing.ts";

export const FRAME = new Int16Array(160);

/** A call that a far end, played by hand, has answered. */
export async function connect({ settings, body = sdp(), headers } = {}) {
  const scene = await dialByHand({ settings });
  await scene.reply(scene.invite, "200 OK", { body, headers });
  const { far, call } = scene;
  return {
    ...scene,
    wire: call.wire,
    /** Answers the rig's latest request of this method. */
    answer: (method, status = "200 OK", options = {}) => scene.reply(far.last(method), status, options),
    /** The rig's requests of this method, less their copies. */
    distinct: (method) => [...new Map(far.all(method).map(({ text }) => [field(text, "CSeq"), text])).values()],
    statuses: () => far.all("SIP/2.0").map(({ text }) => Number(text.split(" ")[1])),
  };
}
