import { pino } from "pino";
import { describe, expect, test } from "vitest";
import { call, result, turnsOf } from "../../reports/views/results.testing.ts";
import { accessOf } from "./access.ts";
import { scratchService } from "./service.testing.ts";

const TOKEN = "0123456789abcdef0123456789abcdef";
const withToken = { SIDETONE_TOKEN: TOKEN };
const JSON_TYPE = { "Content-Type": "application/json" };
const bearer = (token) => ({ headers: { Authorization: `Bearer ${token}` } });

describe("the address", () => {
  test.each(["127.0.0.1", "127.9.9.9", "localhost", "LOCALHOST", "::1", "[::1]"])("%s needs no token", (host) => {
    expect(accessOf({ host }, {}).token).toBeUndefined();
  });

  test.each([
    [{ host: "0.0.0.0" }, {}, /not served at 0.0.0.0 without a token/],
    [{ host: "0" }, {}, /not served at 0.0.0.0 without a token/],
    [{ host: "::" }, { SIDETONE_TOKEN: " " }, /without a token/],
    [{ host: "127.0.0.1.example.test" }, {}, /without a token/],
    [{ host: "127.0.0.1", allowHost: ["desk.example.test"] }, {}, /not served at desk.example.test without a token/],
    [{ host: "0.0.0.0" }, { SIDETONE_TOKEN: "s3cret" }, /^The token is too short.$/],
    [{ host: "0.0.0.0" }, { SIDETONE_TOKEN: `${TOKEN} é` }, /^The token holds a space/],
    [{ host: "" }, withToken, /--host takes one name/],
    [{ host: "localhost:8600" }, {}, /takes no port/],
    [{ host: "localhost", allowHost: ["*"] }, withToken, /--allow-host takes one name/],
    [{ host: "localhost", allowHost: ["example.test/desk"] }, withToken, /--allow-host takes one name/],
  ])("%j with %j is refused", (flags, env, message) => {
    expect(() => accessOf(flags, env)).toThrow(message);
  });
});

test("only the service's own names are answered", async () => {
  const statuses = async (flags, hosts) => {
    const { app } = scratchService({}, accessOf(flags, withToken));
    return Promise.all(
      hosts.map(async (host) => (await app.request(`http://${host}/api/v1/jobs`, bearer(TOKEN))).status),
    );
  };
  const hosts = [
    "localhost:9",
    "[::1]",
    "192.0.2.7:8600",
    "desk.example.test",
    "rebound.example.test",
    "localhost.example.test",
  ];
  expect(await statuses({ host: "127.0.0.1" }, hosts)).toEqual([200, 200, 421, 421, 421, 421]);
  expect(await statuses({ host: "0.0.0.0", allowHost: ["https://Desk.example.test/"] }, hosts)).toEqual([
    200, 200, 200, 200, 421, 421,
  ]);
});

test.each([
  [{}, 200],
  [{ Origin: "http://localhost" }, 200],
  [{ Origin: "http://localhost:3000" }, 403],
  [{ Origin: "https://other.example.test" }, 403],
  [{ Origin: "null" }, 403],
  [{ "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "audio" }, 403],
  [{ "Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script" }, 403],
  [{ "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document" }, 200],
])("a request with %j gets %i", async (headers, status) => {
  expect((await scratchService().request("/jobs", { headers })).status).toBe(status);
});

test("a write must be small, well-formed JSON from the desk's own page", async () => {
  const { request } = scratchService();
  const write = async (headers, body = "{}") => {
    const response = await request("/jobs/none/cancel", { method: "POST", headers, body });
    return `${response.status} ${(await response.json()).message}`;
  };
  expect(await write(JSON_TYPE)).toBe("404 There is no such job.");
  expect(await write({ "Content-Type": "text/plain" })).toBe("415 A write must be JSON.");
  expect(await write({ ...JSON_TYPE, Origin: "https://other.example.test" })).toMatch(/^403/);
  expect(await write(JSON_TYPE, "{")).toMatch(/^400/);
  expect(await write(JSON_TYPE, JSON.stringify({ note: "a".repeat(300_000) }))).toMatch(/^413 .* 256 KiB/);
});

test("after 600 writes in a minute only reads and cancels are taken, until the next", async () => {
  const time = { ms: 0 };
  const { post, get, request } = scratchService({ now: () => new Date(time.ms) });
  const write = () => request("/nothing", { method: "POST", headers: JSON_TYPE, body: "{}" });
  for (let index = 1; index < 600; index++) await write();
  const [last, refused] = [await write(), await write()];
  expect([last.status, refused.status, refused.headers.get("Retry-After")]).toEqual([404, 429, "60"]);
  expect([(await get("/jobs")).status, (await post("/jobs/none/cancel")).status]).toEqual([200, 404]);
  time.ms += 60_000;
  expect((await write()).status).toBe(404);
});

test("every answer has the policy, and none may be kept by a shared cache", async () => {
  const { app, keep } = scratchService();
  await keep(result([call({ id: "voiced", on: "sip" })]));
  const paths = ["/", "/icon.svg", "/nowhere", "/api/v1/jobs/none", "/api/v1/calls/voiced"];
  const answers = await Promise.all(paths.map((path) => app.request(path)));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 404, 404, 200]);
  for (const { headers } of answers) {
    expect(headers.get("Content-Security-Policy")).toMatch(/^default-src 'self'; media-src 'self' blob:;(?!.*unsafe)/);
    expect(headers.get("Cache-Control")).toMatch(/private|no-store/);
    expect(headers.get("X-Content-Type-Options")).toBe("nosniff");
    expect(headers.get("Cross-Origin-Resource-Policy")).toBe("same-origin");
  }
});

describe("with a token", () => {
  function guarded() {
    const time = { ms: Date.parse("2031-03-14T12:00:00Z") };
    const lines = [];
    const log = pino({}, { write: (line) => lines.push(line) });
    const access = accessOf({ host: "0.0.0.0", allowHost: ["desk.example.test"] }, withToken);
    const service = scratchService({ now: () => new Date(time.ms), log }, access);
    const signIn = (token, headers = {}, path = "/calls/abc") =>
      service.app.request(`http://localhost${path}`, { method: "POST", headers, body: new URLSearchParams({ token }) });
    return { ...service, time, lines, signIn };
  }

  test("nothing but health and the page's own files is given without it", async () => {
    const { app, request } = guarded();
    const { paths } = await (await request("/openapi.json", bearer(TOKEN))).json();
    for (const [path, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods)) {
        expect([path, (await request(path, { method, headers: JSON_TYPE })).status]).toEqual([path, 401]);
      }
    }
    const statuses = ["/healthz", "/icon.svg", "/metrics", "/scenarios"].map(
      async (path) => (await app.request(path)).status,
    );
    expect(await Promise.all(statuses)).toEqual([200, 200, 401, 401]);
    expect((await request(`/jobs?token=${TOKEN}`)).status).toBe(401);
  });

  test("signing in gives a cookie that scripts cannot read, which holds no token and lasts a week", async () => {
    const { request, signIn, time } = guarded();
    const wrong = await signIn("<b>wrong</b>");
    expect([wrong.status, wrong.headers.get("Set-Cookie")]).toEqual([401, null]);
    expect(await wrong.text()).toContain("That is not the token.");

    const { status, headers } = await signIn(TOKEN, { Origin: "https://desk.example.test" });
    expect([status, headers.get("Location")]).toEqual([303, "/calls/abc"]);
    expect(headers.get("Set-Cookie")).toMatch(/; HttpOnly; Secure; SameSite=Lax/);
    expect(headers.get("Set-Cookie")).not.toContain(TOKEN);
    const [cookie] = headers.get("Set-Cookie").split(";");
    const statusWith = async (Cookie) => (await request("/jobs", { headers: { Cookie } })).status;
    expect([await statusWith(cookie), await statusWith(cookie.replace("=1", "=9"))]).toEqual([200, 401]);
    time.ms += 8 * 24 * 3_600_000;
    expect(await statusWith(cookie)).toBe(401);
    expect((await signIn(TOKEN, {}, "//other.example.test")).headers.get("Location")).toBe("/other.example.test");
  });

  test("after ten wrong guesses even the right one must wait, but whoever is signed in carries on", async () => {
    const { request, signIn, time } = guarded();
    const [Cookie] = (await signIn(TOKEN)).headers.get("Set-Cookie").split(";");
    const guesses = await Promise.all(
      Array.from({ length: 15 }, (_, index) => request("/jobs", bearer(`guess-${index}`))),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    expect([(await request("/jobs", bearer(TOKEN))).status, (await signIn(TOKEN)).status]).toEqual([429, 429]);
    expect((await request("/jobs", { headers: { Cookie } })).status).toBe(200);
    time.ms += 60_000;
    expect((await request("/jobs", bearer(TOKEN))).status).toBe(200);
  });

  test("the log and the metrics name a route by its pattern, and hold no token and nobody's words", async () => {
    const { app, request, signIn, keep, lines } = guarded();
    await keep(result([call({ id: "private-id", turns: turnsOf("My private words.") })]));
    await signIn(TOKEN);
    await request("/calls/private-id?q=private", bearer(TOKEN));
    await request(`/private/${TOKEN}`, bearer("private-guess"));
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { method: "POST", status: 303 },
      { route: "/api/v1/calls/:id", status: 200, durationMs: expect.any(Number) },
      { route: "unknown", status: 401 },
    ]);
    const metrics = await (await app.request("/metrics", bearer(TOKEN))).text();
    expect(metrics).toContain('duration_seconds_count{method="GET",route="/api/v1/calls/:id",status="200"} 1');
    expect(lines.join() + metrics).not.toMatch(new RegExp(`private|${TOKEN}`));
  });
});
