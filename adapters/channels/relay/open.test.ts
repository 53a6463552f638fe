import { describe, expect, test } from "vitest";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { twilioSignature } from "../../wire/twilio/signature.ts";
import { keepsTheContract } from "../contract-suite.testing.ts";
import { delivered, first, quietAgent, textCall } from "../hosted/stand-in.testing.ts";
import { CALL, dial, serve } from "../servers.testing.ts";
import { relayProtocol as protocol } from "./protocol.ts";
import { listenAsRelayAgent } from "./stand-in.testing.ts";

describe.each(["ws", "http"])("by %s", (scheme) => {
  const listen = async (agent) => {
    const standIn = await listenAsRelayAgent(agent, scheme);
    return { ...standIn, settings: { ...standIn.settings, settle: "10ms" } };
  };
  keepsTheContract({ protocol, rung: "text", listen });
});

async function connected(attributes = "", more = {}) {
  const standIn = await listenAsRelayAgent(quietAgent(), "http", attributes);
  const call = await textCall(protocol, { ...standIn.settings, ...more });
  return {
    ...standIn,
    ...call,
    end: standIn.ends[0],
    signals: () =>
      call
        .of("signal")
        .map(({ summary }) => summary)
        .join(),
  };
}

test("the upgrade is signed over the TwiML's URL, and setup names the webhook's call", async () => {
  const { end, host, requests } = await connected("", { authToken: "secret", parameters: { shop: "7" } });
  const form = Object.fromEntries(new URLSearchParams(requests[0].body));
  expect(requests[0].headers["x-twilio-signature"]).toBe(twilioSignature("secret", `http://${host}/call`, form));
  expect(end.url).toBe("/relay?shop=7");
  expect(end.headers["x-twilio-signature"]).toBe(twilioSignature("secret", `ws://${host}/relay?shop=7`));
  expect(await first(() => end.of("setup"))).toMatchObject({
    callSid: form.CallSid,
    from: CALL.from,
    customParameters: { tier: "gold", shop: "7", sidetoneCall: CALL.callId },
  });
});

test("the welcomeGreeting is the first answer, and prompts are in the TwiML's language", async () => {
  const { say, clock, answers, end } = await connected('welcomeGreeting="Allô &amp; bonjour" language="fr-FR"');
  await say("Hello");
  await clock.advance(1000);
  expect(await first(answers)).toBe("Allô & bonjour");
  await say("Ma commande ?");
  await delivered(end);
  expect(end.of("prompt")).toEqual([{ type: "prompt", voicePrompt: "Ma commande ?", lang: "fr-FR", last: true }]);
});

test("without dtmfDetection, keys do not reach the agent", async () => {
  const { leg, end, signals } = await connected();
  await leg.act({ type: "keys", keys: "12" });
  await delivered(end);
  expect(end.of("dtmf")).toEqual([]);
  expect(signals()).toContain("dtmfDetection");
});

test("end keeps the last words and the handoff, and closes the socket", async () => {
  const { say, end, ended, answers, signals, of } = await connected();
  await say("A person, please");
  end.send({ type: "text", text: "The wrong key" });
  end.send({ type: "sendDigits", digits: "9w1" });
  end.send({ type: "text", token: "Putting you through." });
  end.send({ type: "end", handoffData: '{"queue":"billing"}' });

  expect(await ended).toMatchObject({ by: "agent", how: "hung-up" });
  expect(answers()).toEqual(["Putting you through."]);
  expect(of("agent-key")).toMatchObject([{ key: "9" }, { key: "1" }]);
  expect(signals()).toMatch(/was ignored.*billing/);
  await first(() => end.received.filter(({ closed }) => closed === 1000));
  expect(end.of("error")).toHaveLength(1);
});

test("a drop in mid-stream keeps the words so far, and is a lost call", async () => {
  const { say, end, ended, answers } = await connected();
  await say("My order?");
  end.send({ type: "text", token: "It has", last: false });
  await delivered(end);
  end.socket.terminate();
  expect(await ended).toMatchObject({ by: "agent", how: "lost" });
  expect(answers()).toEqual(["It has"]);
});

test.each([
  [401, "", "unreachable"],
  // The server is the agent's own, and so is its limit.
  [429, "", "rejected"],
  [200, '<Response><Connect><Stream url="ws://127.0.0.1/"/></Connect></Response>', "unreachable"],
])("a webhook that answers %i %s is %s", async (status, body, code) => {
  const { host } = await serve({ onRequest: (_, response) => response.writeHead(status).end(body) });
  await expect(textCall(protocol, { url: `http://${host}/voice` })).rejects.toMatchObject({ code });
});

test("a webhook that stalls is given up on, as the agent's own", async () => {
  const [{ host, requests }, clock] = [await serve({ onRequest() {} }), new VirtualClock()];
  const failure = dial(protocol, { url: `http://${host}/voice` }, { clock }).catch((thrown) => thrown);
  await first(() => requests);
  await clock.advance(CONNECT_TIMEOUT_MS);
  expect(await failure).toMatchObject({ code: "rejected", message: expect.stringContaining("did not answer") });
});
