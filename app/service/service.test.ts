import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { call, result } from "../../reports/views/results.testing.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { pacing } from "./pacing.ts";
import { withoutPaths } from "./problems.ts";
import { scratchService } from "./service.testing.ts";

test("the OpenAPI document describes every route under /api/v1, and no other", async () => {
  const { app, get } = scratchService();
  const { paths } = (await get("/openapi.json")).body;
  const served = app.routes
    .filter(({ path, method }) => path.startsWith("/api/v1/") && method !== "ALL")
    .map(({ method, path }) => `${method.toLowerCase()} ${path.slice("/api/v1".length).replace(/:(\w+)/g, "{$1}")}`);
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route: `${method} ${path}`, ...operation })),
  );
  expect(new Set(operations.map(({ route }) => route))).toEqual(new Set(served));
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  expect(operations.filter(({ summary, tags, responses }) => !summary || !tags || !responses.default)).toEqual([]);
});

test("the OpenAPI document's schemas are valid, its references resolve, and each path declares its parameters", async () => {
  const document = (await scratchService().get("/openapi.json")).body;
  const ajv = new Ajv2020();
  const faults = [];
  const schemas = Object.values(document.components.schemas);
  JSON.stringify(document, (key, value) => {
    if (key === "$ref" && !document.components.schemas[value.replace("#/components/schemas/", "")]) faults.push(value);
    if (key === "schema") schemas.push(value);
    return value;
  });
  for (const schema of schemas) if (!ajv.validateSchema(schema)) faults.push(ajv.errorsText());
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const { parameters = [] } of Object.values(methods)) {
      const declared = parameters.filter((each) => each.in === "path" && each.required).map(({ name }) => `{${name}}`);
      if (declared.join() !== (path.match(/\{\w+\}/g) ?? []).join()) faults.push(path);
    }
  }
  expect([schemas.length > 0, faults]).toEqual([true, []]);
});

test("health fails with the store, and says nothing of where it is", async () => {
  const { app, store, get, dataDir } = scratchService();
  expect(await (await app.request("/healthz")).json()).toEqual({ status: "ok" });
  store.close();
  expect((await app.request("/healthz")).status).toBe(503);
  const { status, body } = await get("/jobs");
  expect([status, body.message]).toEqual([500, expect.stringMatching(/^The store in sidetone-desk-\w+ failed/)]);
  expect(body.message).not.toContain(dataDir);
});

test("a message keeps addresses and routes, and loses this machine's folders", () => {
  const places = { dataDir: "/var/lib/desk/data", project: { source: { file: "/srv/my shop/sidetone.yaml" } } };
  const text =
    "/srv/my shop/packs/a.yaml:3:1 (/usr/share/b.wav) POST /tools/find http://127.0.0.1/usr/x /var/lib/desk/data";
  expect(withoutPaths(text, places)).toBe("packs/a.yaml:3:1 (…/b.wav) POST /tools/find http://127.0.0.1/usr/x data");
});

test("metrics give the last finished run by channel and each schedule's last turn, and nothing where there is none", async () => {
  const daily = { run: "qualify", cron: "@daily", timeZone: "UTC" };
  const { app, keep, store } = scratchService({ project: { schedules: { nightly: daily, hourly: daily } } });
  const scrape = async () =>
    (await (await app.request("/metrics")).text())
      .split("\n")
      .filter((line) => /^sidetone_(last|qual|schedule_last)/.test(line));
  expect(await scrape()).toEqual([]);

  const failing = { outcomes: { greets: "failed" } };
  const last = result([
    call(),
    call({ on: "sip" }),
    call({ on: "sip", ...failing }),
    call({ scenario: "new", ...failing }),
  ]);
  last.run.pack.scenarios[1].exploratory = true;
  await keep(last);
  await keep(result([call(failing)], { id: "older", startedAt: "2026-01-01T00:00:00.000Z" }));
  for (const other of [{ status: "interrupted" }, { origin: "imported" }, { liveBaseline: true }]) {
    await keep(result([call(failing)], { id: Object.keys(other)[0], startedAt: "2027-01-01T00:00:00.000Z", ...other }));
  }
  const addTurn = (schedule, endedAt, ending) =>
    store.jobs.add({ id: schedule, schedule, kind: "qualify", createdAt: endedAt, endedAt, runIds: [], ...ending });
  addTurn("nightly", "2031-03-14T11:00:00.000Z", { status: "finished", verdict: "do-not-ship", exitCode: 1 });
  addTurn("hourly", "2031-03-14T11:30:00.000Z", { status: "failed" });
  expect(await scrape()).toEqual(
    expect.arrayContaining([
      'sidetone_qualification_verdict{schedule="nightly",verdict="ship"} 0',
      'sidetone_qualification_verdict{schedule="nightly",verdict="do-not-ship"} 1',
      'sidetone_qualification_verdict{schedule="hourly",verdict="error"} 1',
      'sidetone_schedule_last_exit_code{schedule="nightly"} 1',
      'sidetone_schedule_last_exit_code{schedule="hourly"} 3',
      'sidetone_schedule_last_age_seconds{schedule="nightly"} 3600',
      'sidetone_last_run_pass_ratio{pack="orders",agent="shop",channel="text"} 1',
      'sidetone_last_run_pass_ratio{pack="orders",agent="shop",channel="sip"} 0.5',
      'sidetone_last_run_planned_calls{pack="orders",agent="shop",channel="sip"} 2',
    ]),
  );
});

/** Sends requests all at once, each of which takes 100 ms of the processor. */
async function paceRequests(requests, isLive, method, path) {
  const clock = new VirtualClock();
  let usedMs = 0;
  const paced = pacing(
    () => isLive,
    clock,
    () => usedMs,
  );
  const request = () =>
    paced({ req: { method, path, raw: new Request("http://localhost") } }, async () => void (usedMs += 100));
  const ends = await clock.run(Promise.allSettled(Array.from({ length: requests }, request)));
  return { usedMs, tookMs: clock.nowMs(), refusals: ends.flatMap(({ reason }) => reason?.status ?? []) };
}

test.each([
  ["reads keep to a fifth of a core while a run is live", true, "GET", "/runs", [18_000, 20_000]],
  ["so do forecasts", true, "POST", "/forecasts", [18_000, 20_000]],
  ["a cancel never waits", true, "POST", "/jobs/j/cancel", [0, 0]],
  ["nothing waits when no run is live", false, "GET", "/runs", [0, 0]],
])("%s", async (_, isLive, method, path, [leastMs, mostMs]) => {
  const { usedMs, tookMs } = await paceRequests(40, isLive, method, path);
  expect(usedMs).toBe(4000);
  expect(tookMs).toBeGreaterThanOrEqual(leastMs);
  expect(tookMs).toBeLessThanOrEqual(mostMs);
});

test("no more than 200 requests wait for a live run", async () => {
  expect(await paceRequests(203, true, "GET", "/runs")).toMatchObject({ usedMs: 20_000, refusals: [429, 429, 429] });
});

test("an address that names nothing gives a person the desk, and a script JSON", async () => {
  const { app, get } = scratchService();
  const page = await app.request("/no/such/page");
  expect([page.status, await page.text()]).toEqual([404, expect.stringContaining("/desk.js")]);
  expect(await get("/nothing")).toMatchObject({ status: 404, body: { hint: expect.stringContaining("openapi") } });
});
