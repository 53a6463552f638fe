import { expect, test } from "vitest";
import { parse } from "yaml";
import { referenceAgentFile } from "./agent-file.ts";

const channelsWith = (options) => {
  const addresses = { host: "127.0.0.1", httpPort: 8700, sipPort: 5070 };
  return Object.keys(parse(referenceAgentFile(addresses, { defects: [], ...options }, "127.0.0.1:8701")).channels);
};

test("the file of an agent that serves only text lists no channel that would refuse its calls", () => {
  expect(channelsWith({ onlyText: true })).toEqual(["text"]);
  expect(channelsWith({})).toEqual(["text", "spoken", "audio", "sip", "webrtc"]);
});
