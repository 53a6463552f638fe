import { expect, test } from "vitest";
import { listenForSip } from "./answer.ts";
import { AGENT, MemoryNetwork } from "./network.testing.ts";
import { pingSip } from "./ping.ts";

const ping = (network) => network.clock.run(pingSip(network, { uri: "sip:orders@agent.test" }, network.clock, 5000));

test("a SIP agent answers a ping whose first copy is lost, and is not rung", async () => {
  const network = new MemoryNetwork();
  const calls = [];
  await listenForSip({ ...AGENT, clock: network.clock, network }, (call) => calls.push(call));
  let sent = 0;
  network.copies = () => (sent++ === 0 ? 0 : 1);

  expect(await ping(network)).toBe(200);
  expect(calls).toEqual([]);
  expect(network.sockets.size).toBe(1);
});

test("a closed port is told from a silent one", async () => {
  const network = new MemoryNetwork();
  await expect(ping(network)).rejects.toThrow("Nothing listens for SIP");

  network.tap(AGENT);
  await expect(ping(network)).rejects.toThrow("Nothing answered a SIP OPTIONS request");
  expect(network.sockets.size).toBe(1);
});
