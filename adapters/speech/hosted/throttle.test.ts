import { expect, test } from "vitest";
import { sleep } from "../../../rig/ports/clock.ts";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { Failure, statusFailure } from "./failure.ts";
import { openai } from "./openai.ts";
import { Service } from "./service.ts";

/** Each request takes a second, after failing with whatever it is given. */
function serviceWith(limits) {
  const [clock, starts] = [new VirtualClock(), []];
  const settings = { provider: "openai", url: "http://127.0.0.1:8000", ...limits };
  const { signal } = new AbortController();
  const service = new Service({ job: "recognition", provider: openai, settings, language: "en", clock, signal });
  const ask = (name, priority, ...failures) => {
    const send = async () => {
      starts.push(`${name} ${clock.nowMs()}`);
      if (failures.length > 0) throw failures.shift();
      await sleep(clock, 1000);
    };
    return service.ask(send, priority).catch((error) => error);
  };
  return { clock, starts, ask, all: (...asked) => clock.run(Promise.all(asked)) };
}

const limited = (seconds) => new Failure("busy", "answered HTTP 429", { retryAfterMs: 1000 * seconds });

test("live work goes before background work that came first", async () => {
  const { starts, ask, all } = serviceWith({ concurrency: 1 });
  await all(ask("a", "background"), ask("b", "background"), ask("c", "live"));

  expect(starts).toEqual(["a 0", "c 1000", "b 2000"]);
});

test("background work leaves a place for live work", async () => {
  const { starts, ask, all } = serviceWith({ concurrency: 2 });
  await all(ask("a", "background"), ask("b", "background"), ask("c", "live"));

  expect(starts).toEqual(["a 0", "c 0", "b 1000"]);
});

test("no minute holds more requests than its limit, and a live call is told at once that it cannot wait", async () => {
  const { starts, ask, all } = serviceWith({ requestsPerMinute: 2 });
  const outcomes = await all(...[..."abcde"].map((name) => ask(name, "background")), ask("f", "live"));

  expect(starts).toEqual(["a 0", "b 0", "c 60000", "d 60000", "e 120000"]);
  expect(outcomes.at(-1)).toMatchObject({ code: "provider", message: expect.stringContaining("had no room") });
});

test("one Retry-After holds back every request", async () => {
  const { clock, starts, ask, all } = serviceWith({});
  const first = ask("a", "background", limited(5));
  await clock.advance(100);
  await all(first, ask("b", "live"));

  expect(starts).toEqual(["a 0", "b 5000", "a 5000"]);
});

test("a live call does not sit out a long Retry-After, and hearing does", async () => {
  const { starts, ask, all } = serviceWith({});
  const [live, background] = await all(ask("a", "live", limited(30)), ask("b", "background", limited(30)));

  expect(starts).toEqual(["a 0", "b 0", "b 30000"]);
  expect([live.message, background]).toEqual([expect.stringMatching(/asked for a wait of 30/), undefined]);
});

test.each([
  [429, { "retry-after": "2" }, "", { kind: "busy", retryAfterMs: 2000 }],
  [429, { "retry-after": "2", "retry-after-ms": "150" }, "", { kind: "busy", retryAfterMs: 150 }],
  [429, { "retry-after": "Tue, 01 Jan 2999 00:00:00 GMT" }, "", { retryAfterMs: expect.any(Number) }],
  [429, { "retry-after": "soon" }, "", { kind: "busy", retryAfterMs: undefined }],
  [429, {}, "No credit (insufficient_quota)", { kind: "key" }],
  [503, {}, "", { kind: "down" }],
  [307, {}, "", { kind: "request" }],
])("HTTP %d with %j and %j is %j", (status, headers, said, failure) => {
  expect(statusFailure(status, (name) => headers[name], said)).toMatchObject(failure);
});
