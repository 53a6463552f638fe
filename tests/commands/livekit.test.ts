// The real native library, against servers that turn it away. Whole calls are in the live suite.
import { expect, test } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { project } from "../sidetone.testing.ts";

const PACK = `name: p
requirements: { greets: { expect: It greets, general: true, says: hello } }
scenarios: [{ id: a, caller: { script: [Hi] } }]`;

/** It refuses the API's requests or the join with `status`, and lets the other through. */
async function refusing(step, status) {
  const onRequest = ({ url }, response) => {
    const refused = url.startsWith("/twirp") === (step === "Server");
    response.writeHead(refused ? status : 200).end("{}");
  };
  return (await serve({ onRequest })).host;
}

function projectAt(hosts) {
  const channel = (host) => ({ rung: "text", protocol: "livekit", url: `ws://${host}`, apiKey: "k", apiSecret: "s" });
  const channels = Object.fromEntries(Object.entries(hosts).map(([name, host]) => [name, channel(host)]));
  return project({ "pack.yaml": PACK, "agent.yaml": { name: "lk", channels } });
}

test("no refusal by the server is the agent's fault, each names its step, and the command exits", async () => {
  const closed = await serve({});
  const hosts = {
    closed: closed.host,
    key: await refusing("Server", 401),
    token: await refusing("Join", 401),
    full: await refusing("Join", 429),
  };
  await closed.close();
  const { code, report, stdout, stderr } = await projectAt(hosts).run(".");
  expect(Object.fromEntries(report.calls.map(({ channel, cause, reason }) => [channel, `${cause} ${reason}`]))).toEqual(
    {
      closed: expect.stringMatching(/^setup Server: Nothing listens/),
      key: expect.stringMatching(/^setup Server: .* 401\. Check that apiKey/),
      token: expect.stringMatching(/^setup Join: .* 401\./),
      full: expect.stringMatching(/^rig .*Join: .* 429\. Lower --concurrency/),
    },
  );
  expect(code).toBe(3);
  expect(stdout + stderr).not.toMatch(/lk-rtc|eyJ/);
});

test("without the packages, doctor and run both say what to install", async () => {
  const { write, sidetone, run } = projectAt({ text: (await serve({})).host });
  write(
    "hide.mjs",
    "export const resolve = (name, _, next) => next(name, /livekit-s|@livekit/.test(name) ? { parentURL: import.meta.url } : _);",
  );
  write("register.mjs", `import { register } from "node:module"; register("./hide.mjs", import.meta.url);`);
  const env = { NODE_OPTIONS: "--import ./register.mjs", SIDETONE_CACHE: "no-models" };
  const cure = /which is not installed\.\s+Run npm install @livekit\/rtc-node livekit-server-sdk/;
  expect((await sidetone(["doctor", "--agent", "agent.yaml"], env)).stdout).toMatch(cure);
  expect((await run(".", [], env)).report.calls).toMatchObject([
    { cause: "setup", reason: expect.stringMatching(cure) },
  ]);
});
