import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { systemClock } from "../../clock/system-clock.ts";
import { dial, problemsWith, serve } from "../servers.testing.ts";
import { request } from "./messages.ts";
import { roomProtocol } from "./protocol.ts";

const url = "http://127.0.0.1:8700/room";

afterEach(() => {
  vi.doUnmock("mediasoup");
  vi.doUnmock("mediasoup-client");
  vi.unstubAllEnvs();
});

describe("without its optional parts", () => {
  async function failure() {
    const { host, requests } = await serve({});
    const error = await dial(roomProtocol, { url: `http://${host}/room` }).catch((thrown) => thrown);
    expect(requests).toEqual([]);
    return error;
  }

  test("a missing package is named, and the agent is not invited", async () => {
    vi.doMock("mediasoup", () => Promise.reject(new Error("Cannot find package")));
    expect(await failure()).toMatchObject({
      code: "unreachable",
      message: expect.stringContaining("needs the mediasoup package"),
      hint: expect.stringContaining("npm install mediasoup"),
    });
  });

  test("a missing worker is named, and the agent is not invited", async () => {
    vi.stubEnv("MEDIASOUP_WORKER_BIN", join(import.meta.dirname, "no-such-worker"));
    expect(await failure()).toMatchObject({
      code: "unreachable",
      message: expect.stringContaining("no-such-worker, is not installed"),
      hint: expect.stringMatching(/npm rebuild mediasoup.*MEDIASOUP_WORKER_BIN/),
    });
  });

  test("an agent with no mediasoup-client says so, and takes no call", async () => {
    vi.doMock("mediasoup-client", () => Promise.reject(new Error("Cannot find package")));
    const { answerInvitation } = await import("./answer.ts");
    const body = JSON.stringify({ room: "ws://127.0.0.1:1/rooms/a", callId: "c1", from: "+15550100" });
    const response = await answerInvitation(
      new Request(url, { method: "POST", body }),
      systemClock,
      expect.unreachable,
    );
    expect(response.status).toBe(501);
    expect(await response.text()).toContain("npm install mediasoup-client");
  });
});

test.each([
  [{}, { listen: { host: "127.0.0.1", port: 0 } }],
  [{ listen: "8702" }, { listen: { host: "127.0.0.1", port: 8702 } }],
  [{ listen: "LocalHost:8702" }, { listen: { host: "127.0.0.1", port: 8702 } }],
  [{ listen: "192.0.2.10" }, { listen: { host: "192.0.2.10", port: 0 } }],
  [{ listen: "[::1]:8702" }, { listen: { host: "::1", port: 8702 } }],
  [{ ports: "40000 - 40099" }, { ports: { min: 40_000, max: 40_099 } }],
])("the settings %j are read", (written, read) => {
  expect(roomProtocol.settings.parse({ url, ...written })).toMatchObject(read);
});

test.each([
  [{ listen: "0.0.0.0:8702" }, "listen: The agent cannot be told"],
  [{ listen: "rig.example:8702" }, "listen: Write an IP address"],
  [{ ports: "40099-40000" }, "ports: Write the first and last port"],
  [{ ports: 40_000 }, "ports: Write the first and last port"],
  [{ publicAddress: "203.0.113.7:80" }, "publicAddress: Give the IP address"],
])("the settings %j are refused with a cure", (written, problem) => {
  expect(problemsWith(roomProtocol, { url, ...written })).toEqual([expect.stringContaining(problem)]);
});

test("nothing that a request holds beyond its known fields goes on to the worker", () => {
  const codec = { mimeType: "audio/opus", clockRate: 48_000, payloadType: 111 };
  const produce = (extra) => ({
    id: 1,
    method: "produce",
    data: { kind: "audio", rtpParameters: { codecs: [{ ...extra, ...codec }], encodings: [{ ...extra }], ...extra } },
  });
  const unknown = fc.dictionary(
    fc.string().map((key) => `x${key}`),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(unknown, (extra) => void expect(request.parse(produce(extra))).toEqual(produce({}))),
    { seed: 1 },
  );
});
