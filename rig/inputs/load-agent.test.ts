import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PROTOCOLS } from "../../app/protocols.ts";
import { concealer, listenAddress, resolveSettings } from "./environment.ts";
import { problemsOf } from "./inputs.testing.ts";
import { loadAgent, parseAgent } from "./load-agent.ts";

/** The channels start on line 4, column 3. */
const file = (channels, rest = "") => `name: a\nversion: 1.10\nchannels:\n  ${channels}\n${rest}`;
const read = (text, env = {}, channels = undefined) =>
  parseAgent(text, "agent.yaml", { protocols: PROTOCOLS, env, channels });
const SIP = "sip: { uri: sip:a@127.0.0.1 }";

test("the version, numbers and port stay as typed", () => {
  expect(read(file(SIP, "numbers: [+15550100, 0123, +1 (555) 0101]\nworld: { listen: 8701 }"))).toMatchObject({
    version: "1.10",
    numbers: ["+15550100", "0123", "+15550101"],
    world: { listen: "8701", identifiesCalls: false },
  });
});

test.each([
  ["text: { url: http://localhost/chat }", "text", "openai-chat", true],
  ["spoken: { url: ws://127.0.0.2/twilio }", "spoken", "pcm", true],
  ['audio: { url: "ws://[::1]/media" }', "audio", "pcm", true],
  ["audio: { url: wss://agent.example/twilio }", "audio", "twilio", false],
  ["audio: { url: https://127.0.0.1.example/voice }", "audio", "twilio", false],
  ["trunk: { uri: sip:localhost@sbc.example }", "sip", "sip", false],
  ["second: { Rung: Spoken, URL: ws://localhost }", "spoken", "pcm", true],
  ["browser: { protocol: offer, url: http://localhost }", "webrtc", "offer", true],
])("%s is on %s by %s", (channel, rung, protocol, local) => {
  expect(read(file(channel)).channels).toMatchObject([{ rung, protocol, local }]);
});

test.each([
  ["sip:orders@127.0.0.1:5070", "sip", "sip"],
  ["ws://127.0.0.1/twilio/media", "audio", "twilio"],
  ["wss://twilio.example/pcm", "audio", "pcm"],
  ["http://127.0.0.1/api/offer?room=", "webrtc", "offer"],
  ["https://agent.example/v1/chat/completions", "text", "openai-chat"],
])("the bare address %s is one channel on %s by %s", async (address, rung, protocol) => {
  const agent = await loadAgent(address, { protocols: PROTOCOLS, env: {} });
  expect(agent).toMatchObject({ name: address, channels: [{ name: rung, rung, protocol, address }] });
});

test("an address without a scheme is not taken for a file", async () => {
  await expect(loadAgent("localhost:8700/chat", { protocols: PROTOCOLS, env: {} })).rejects.toThrow(
    /Start it with sip:/,
  );
});

test.each([
  [file("spokn: { url: ws://localhost }"), /^4:3 .*no rung.*“spoken”/],
  [file("x: { rung: adio, url: ws://localhost }"), /^4:14 .*“audio”/],
  [file("audio: { protocol: twillio, url: ws://localhost }"), /“twilio”/],
  [file("audio: { protcol: pcm, url: ws://localhost }"), /^4:12 .*“protocol”/],
  [file("audio: { rung: sip, uri: sip:a@localhost }"), /named audio is on the audio rung/],
  [file("text: { protocol: pcm, url: ws://localhost }"), /pcm does not serve the text rung.*openai-chat/],
  [file("sip: { url: sip:a@localhost }"), /^4:10 .*Did you mean “uri”/],
  [file("sip: sip:a@localhost"), /has no keys/],
  [file("{}"), /no channels/],
  [file("text: { url: ${URL} }"), /braces.*quotes/],
  [file('text: { url: "http://localhost/${A:-b}" }'), /cannot have a default/],
  [file(SIP, "world: { listen: 99999 }"), /^5:18 .*host:port/],
  [file(SIP, "world: { listen: 1, forward: localhost:80 }"), /This is not a URL/],
  [file(SIP, "world: { listen: 1, stages: [late] }"), /stages is for a real back end/],
  [file(SIP, "world: { settle: 1s }"), /no listen/],
  [file(SIP, "fingerprint: [prompts/*.md]"), /not a file or folder/],
  [file(SIP, "numbers: a@b"), /not a caller ID/],
])("mistake %# gets one problem, matching $1", (text, problem) => {
  expect(problemsOf(() => read(text))).toEqual([expect.stringMatching(problem)]);
});

describe("variables", () => {
  const text = file(
    `${SIP}\n  spoken:\n    url: ws://\${HOST}/pcm\n    sample_rate: \${RATE}\n    headers: { X-Pin: 1234 }`,
  );

  test("they are expanded for the protocol, and nowhere in the result", () => {
    const env = { HOST: "localhost:9", RATE: "8000" };
    const channel = read(text, env).channels[1];
    expect(channel).toMatchObject({ address: "ws://${HOST}/pcm", local: true, settings: { sampleRate: "${RATE}" } });
    const protocol = PROTOCOLS.find(({ name }) => name === "pcm");
    const settings = { url: "ws://localhost:9/pcm", sampleRate: 8000, headers: { "X-Pin": "1234" } };
    expect(resolveSettings(channel, protocol, env)).toEqual(settings);
    expect(() => resolveSettings(channel, protocol, {})).toThrow(/HOST is not set/);
  });

  test("an unset one matters only on a selected channel", () => {
    expect(read(text, {}, ["sip"]).channels).toHaveLength(2);
    const unset = [expect.stringMatching(/^6:10 .*HOST is not set/), expect.stringMatching(/^7:18 .*RATE is not set/)];
    expect(problemsOf(() => read(text, { RATE: "" }))).toEqual(unset);
    expect(problemsOf(() => read(text, {}, ["spi"]))).toEqual([expect.stringContaining("Did you mean “sip”")]);
  });

  test("a bad value is reported without being shown", () => {
    const problems = problemsOf(() => read(text, { HOST: "hunter2 x", RATE: "hunter2" }));
    expect(problems).toHaveLength(2);
    expect(problems.join()).not.toContain("hunter2");
  });

  test.each([
    ["8701", "127.0.0.1", 8701],
    ["0.0.0.0:${PORT}", "0.0.0.0", 9],
    ["[::1]:0", "::1", 0],
  ])("the world listens on %s", (listen, host, port) => {
    expect(listenAddress(listen, { PORT: "9" })).toEqual({ host, port });
  });
});

describe("secrets", () => {
  const channel = (settings) => file(`audio: ${JSON.stringify({ protocol: "twilio", ...settings })}`);

  test("an address shows no credential or query value", () => {
    const [{ address }] = read(channel({ url: "ws://me:p@ss@localhost:1/a@b?key=abc&t=${T}&raw" }), {
      T: "x",
    }).channels;
    expect(address).toBe("ws://***:***@localhost:1/a@b?key=***&t=${T}&***");
  });

  test("a message gets names for values, and masks for literal secrets", () => {
    const env = { HOST: "Agent.Example:8443", KEY: "a b/c+d", UNUSED: "refused" };
    const headers = { Authorization: "Bearer ${KEY}", "X-Other": "Basic c2VjcmV0" };
    const agent = read(channel({ url: "ws://me:hunter2@${HOST}/x", authToken: "tok-123", headers }), env);
    const conceal = concealer(agent, env);
    const concealed = conceal("agent.example:8443 refused Bearer a b/c+d, a%20b%2Fc%2Bd, hunter2, tok-123, c2VjcmV0");
    expect(concealed).toBe("${HOST} refused Bearer ${KEY}, ${KEY}, ***, ***, ***");
    expect(conceal(concealed)).toBe(concealed);
  });

  test("the parts of a URL that came whole from a variable are concealed too", () => {
    const env = { URL: "wss://me:hunter2@agent.example/x?key=abcdef" };
    const conceal = concealer(read(channel({ url: "${URL}" }), env), env);
    expect(conceal("agent.example: hunter2 abcdef")).toBe("${URL}: *** ***");
  });

  test("no value of a variable survives, as it is or URL-encoded", () => {
    const agent = read(channel({ url: "ws://localhost", authToken: "${T}" }), { T: "x" });
    const holds = (T) => {
      expect(concealer(agent, { T })(`«${T}» «${encodeURIComponent(T)}»`)).toBe("«${T}» «${T}»");
    };
    fc.assert(fc.property(fc.stringMatching(/^[!-~][ -~]{2,20}[!-~]$/), holds), { seed: 7, numRuns: 300 });
  });
});
