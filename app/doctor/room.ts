import { startWorker } from "../../adapters/channels/room/worker.ts";
import { type Finding, problemFrom } from "./finding.ts";

const SUBJECT = "mediasoup";

export async function checkRoomWorker(): Promise<Finding> {
  try {
    (await startWorker()).close();
    return { state: "ok", subject: SUBJECT, detail: "Its worker starts." };
  } catch (error) {
    return problemFrom(SUBJECT, error, "Install mediasoup again.");
  }
}
