import { expect, test } from "vitest";
import { CALL, serve } from "../servers.testing.ts";
import { trigger } from "./trigger.ts";

const QUOTES = { number: "+15550100", uri: "sip:+15550100@127.0.0.1:5090;sidetone=call-1", callId: "call-1" };
const ask = (settings) => trigger({ ...CALL, settings }, QUOTES, new AbortController().signal);

test.each([
  [
    { json: { to: "{number}", meta: ["id {callId}", 7] } },
    {
      method: "POST",
      body: '{"to":"+15550100","meta":["id call-1",7]}',
      headers: { "content-type": "application/json" },
    },
  ],
  [
    { method: "PUT", form: { To: "{uri}" } },
    {
      method: "PUT",
      body: "To=sip%3A%2B15550100%40127.0.0.1%3A5090%3Bsidetone%3Dcall-1",
      headers: { "content-type": "application/x-www-form-urlencoded" },
    },
  ],
  [
    { method: "GET", json: { id: "{callId}" } },
    { method: "GET", url: "/calls/%2B15550100?id=call-1", body: "" },
  ],
  [{ headers: { "X-To": "{number}" } }, { headers: { "x-to": "+15550100", "x-sidetone-call": "call-1" } }],
])("%j is filled in and sent", async (settings, request) => {
  const { host, requests } = await serve({});
  await ask({ url: `http://${host}/calls/{number}`, ...settings });
  expect(requests).toMatchObject([request]);
});

test("a webhook that refuses, or is not there, is a fault of the setup that names the step and no secret", async () => {
  const { host, close } = await serve({ onRequest: (_, response) => response.writeHead(500).end() });
  const failure = (words) => ({ code: "unreachable", message: `The webhook that asks for the call failed: ${words}.` });
  const settings = { url: `http://${host}/calls?key=hunter2` };
  await expect(ask(settings)).rejects.toMatchObject(
    failure(`${host} answered the request with HTTP 500 Internal Server Error`),
  );
  await close();
  await expect(ask(settings)).rejects.toMatchObject({ code: "unreachable", message: expect.stringContaining(host) });
});
