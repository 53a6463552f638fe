import { beforeAll, describe } from "vitest";
import { overWebhook } from "../../adapters/channels/contract-agents.testing.ts";
import { keepsTheContract } from "../../adapters/channels/contract-suite.testing.ts";
import { answerInvitation } from "../../adapters/channels/room/answer.ts";
import { roomProtocol } from "../../adapters/channels/room/protocol.ts";
import { useWorker } from "./mediasoup.testing.ts";

beforeAll(useWorker);

describe("a mediasoup room", () => {
  keepsTheContract({ protocol: roomProtocol, rung: "webrtc", listen: overWebhook(answerInvitation) });
});
