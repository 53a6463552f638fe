import { expect, test } from "vitest";
import { parseUri } from "./fields.ts";
import { inOrder, locate } from "./locate.ts";

const service = (host, priority, weight) => ({ host, port: 5060, priority, weight });

test("the lowest priority always comes first, and within it the weights share out first place", () => {
  const services = [service("spare", 20, 1000), service("light", 10, 1), service("heavy", 10, 3)];
  let state = 1;
  const random = () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
  const orders = Array.from({ length: 4000 }, () => inOrder(services, random).map(({ host }) => host));
  expect(orders.every((order) => order[2] === "spare")).toBe(true);
  expect(orders.filter(([first]) => first === "heavy").length / 4000).toBeCloseTo(0.75, 1);
});

test.each([
  ["sip:a.test", "UDP", ["_sip._udp.a.test"], 5060],
  ["sip:a.test", "TCP", ["_sip._tcp.a.test"], 5060],
  ["sips:a.test", "TLS", ["_sips._tcp.a.test"], 5061],
  ["sips:a.test:5060", "TLS", [], 5060],
  ["sip:[::1]", "UDP", [], 5060],
  ["sip:localhost", "UDP", [], 5060],
])("%s over %s asks for %j, and with no record takes port %i", async (uri, transport, names, port) => {
  const asked = [];
  const services = async (name) => asked.push(name) && [];
  expect(await locate({ services }, parseUri(uri), transport)).toMatchObject([{ port }]);
  expect(asked).toEqual(names);
});
