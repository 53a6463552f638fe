import { beforeAll, test } from "vitest";
import { installPipecat } from "./pipecat/install.mjs";
import { expectKeyedCall } from "./pipecat.testing.ts";

beforeAll(installPipecat);

test("over Pipecat's SmallWebRTC, a caller cuts in, keys a code and hears the status", () => expectKeyedCall("webrtc"));
