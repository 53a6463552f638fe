import { readFileSync, rmSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { phoneCall } from "../../../reports/views/network.testing.ts";
import { call, result, tracks } from "../../../reports/views/results.testing.ts";
import { encodeWav } from "../../../rig/audio/wav.ts";
import { scratchService } from "../service.testing.ts";

const failing = (id, more) => call({ id, outcomes: { "gives-status": "failed" }, ...more });

/** The service over one call, `a`, with that sound. */
async function withSound(sound, made = call({ id: "a", on: "audio" }), pcap = undefined) {
  const service = scratchService();
  const { run } = result([made]);
  const [{ log, hearing, assessment }] = made.attempts;
  service.store.startRun(run);
  await service.store.addAttempt(run.id, { ...log, tracks: sound, pcap }, hearing, assessment);
  const file = async (name, range, method = "GET") => {
    const init = { method, headers: range ? { Range: `bytes=${range}` } : {} };
    const response = await service.request(`/calls/a/attempts/1/${name}`, init);
    const { status, headers } = response;
    return { status, headers: Object.fromEntries(headers), bytes: Buffer.from(await response.arrayBuffer()) };
  };
  return { ...service, file, path: service.store.loadRun(run.id).calls[0].attempts[0].audio.recording };
}

test("a call comes with every attempt, and with addresses in place of this machine's paths", async () => {
  const { get, request, keep, dataDir } = scratchService();
  const retried = call({ id: "a", on: "sip", outcomes: { greets: "inconclusive" } });
  retried.attempts.push(...failing("a", { on: "sip", attempt: 2 }).attempts);
  await keep(result([retried]));

  const { body } = await get("/calls/a");
  expect(body).toMatchObject({
    ...{ id: "a", scenario: "order-shipped", channel: "sip", status: "failed" },
    attempts: [
      { attempt: 1, verdict: "inconclusive", cause: "rig", recording: "/api/v1/calls/a/attempts/1/recording" },
      { attempt: 2, verdict: "failed", cause: "agent", sentRecording: null, pcap: null },
    ],
  });
  expect((await get("/calls/a/report")).body).toMatchObject({
    verdict: "failed",
    recording: "/api/v1/calls/a/attempts/2/recording",
    turns: [{ speaker: "agent" }, { speaker: "caller" }, { verdict: "failed", replyMs: 810 }],
  });
  const transcript = await request("/calls/a/transcript");
  expect(transcript.headers.get("Content-Disposition")).toBe('attachment; filename="a.txt"');
  expect(await transcript.text()).toMatch(/Attempt 1 of 2.*Where is my order\?.*Attempt 2 of 2/s);
  for (const path of ["", "/report", "/transcript"])
    expect(await (await request(`/calls/a${path}`)).text()).not.toContain(dataDir);
});

test("a call knows its place among its run's, failures first, and the next failure", async () => {
  const { get, keep } = scratchService();
  const critical = call({ id: "worst", repeat: 4, outcomes: { "verifies-first": "failed" } });
  const unfinished = call({ id: "never", repeat: 3, unfinished: true });
  await keep(result([call({ id: "good" }), failing("bad", { repeat: 2 }), unfinished, critical]));
  const view = async (id) => (await get(`/calls/${id}`)).body.view;

  expect(await view("bad")).toMatchObject({
    place: { position: 2, total: 4, previous: "worst", next: "never" },
    nextFailed: "worst",
  });
  expect((await view("never")).call).toMatchObject({ status: "never-run", attempts: [] });
});

test("a call is offered its baseline's, each other channel's and a repeat that went otherwise, to stand beside", async () => {
  const { get, keep, store } = scratchService();
  const other = { scenario: "order-lost" };
  await keep(result([call({ id: "unlike", ...other }), call({ id: "before" })], { id: "old" }));
  store.accept({ runId: "old", acceptedAt: "2026-01-05T11:00:00.000Z" });
  const calls = [
    ...[failing("now"), failing("also", { repeat: 2 }), call({ id: "again", repeat: 3 })],
    ...[call({ id: "noisy", on: "sip", line: "noisy" }), call({ id: "phoned", on: "sip" })],
    call({ id: "unheard", on: "webrtc", unfinished: true }),
  ];
  await keep(result(calls, { id: "new" }));
  const partners = async (id) => (await get(`/calls/${id}`)).body.view.partners.map((each) => [each.name, each.id]);

  expect(await partners("now")).toEqual([
    ["baseline", "before"],
    ["sip", "phoned"],
    ["repeat 3", "again"],
  ]);
  expect(await partners("before")).toEqual([]);
  store.addComparison({
    ...{ id: "c", madeAt: "2026-01-06T10:00:00.000Z", verdict: "regressed" },
    ...{ baseline: { runId: "old" }, candidate: { runId: "new" } },
  });
  expect(await partners("before")).toEqual([["candidate", "now"]]);
});

test("a recording comes whole, or in the range that was asked for", async () => {
  const { file, path } = await withSound(tracks());
  const stored = readFileSync(path);
  const size = stored.length;

  const whole = await file("recording");
  expect(whole.bytes.equals(stored)).toBe(true);
  expect(whole.headers).toMatchObject({
    ...{ "content-type": "audio/wav", "accept-ranges": "bytes", "content-length": String(size) },
    "content-disposition": 'attachment; filename="a-1.wav"',
  });
  for (const [range, from, to] of [
    ["0-1", 0, 1],
    ["100001-", 100_001, size - 1],
    ["-10", size - 10, size - 1],
    [`20000-${10 * size}`, 20_000, size - 1],
  ]) {
    const { status, headers, bytes } = await file("recording", range);
    expect([status, headers["content-range"]]).toEqual([206, `bytes ${from}-${to}/${size}`]);
    expect(bytes.equals(stored.subarray(from, to + 1))).toBe(true);
  }
  expect(await file("recording", `${size}-`)).toMatchObject({
    status: 416,
    headers: { "content-range": `bytes */${size}` },
  });
  const head = await file("recording", undefined, "HEAD");
  expect([head.status, head.headers["content-length"], head.bytes.length]).toEqual([200, String(size), 0]);
});

test("the caller as the agent heard it is in step with the agent, wherever a range begins and ends", async () => {
  const sound = tracks({ noisy: true });
  const { file } = await withSound(sound);
  const wanted = Buffer.from(encodeWav(sound.sampleRate, [sound.sent, sound.heard]));

  expect((await file("sent-recording")).bytes.equals(wanted)).toBe(true);
  for (const from of [0, 43, 45, 200_000, 200_001, 200_002, 200_003]) {
    for (const length of [1, 6, 140_001]) {
      const { bytes } = await file("sent-recording", `${from}-${from + length - 1}`);
      expect(bytes.equals(wanted.subarray(from, from + length)), `${length} bytes from ${from}`).toBe(true);
    }
  }
});

test.each([8000, 11_025, 48_000])("a waveform at %i Hz comes a minute at a time, on the call's clock", async (rate) => {
  const silence = () => new Int16Array(70 * rate);
  const [caller, heard] = [silence(), silence()];
  caller[Math.round(1.005 * rate)] = -32_768;
  heard[Math.round(69.995 * rate)] = 8192;
  const { get } = await withSound({ sampleRate: rate, caller, sent: caller, heard });
  const stretch = async (fromMs) => {
    const { view } = (await get(`/calls/a/attempts/1/waveform?fromMs=${fromMs}`)).body;
    const sounds = (peaks) =>
      [...Buffer.from(peaks, "base64").entries()].flatMap(([at, peak]) =>
        peak > 0 ? [[view.fromMs + at * view.peakMs, peak]] : [],
      );
    return { lengthMs: view.lengthMs, caller: sounds(view.caller), heard: sounds(view.heard) };
  };

  expect(await stretch(0)).toEqual({ lengthMs: 70_000, caller: [[1000, 255]], heard: [] });
  expect(await stretch(60_003)).toEqual({ lengthMs: 70_000, caller: [], heard: [[69_990, 128]] });
  expect(await stretch(600_000)).toEqual({ lengthMs: 70_000, caller: [], heard: [] });
});

test("the pcap comes byte for byte", async () => {
  const phone = phoneCall({ id: "a" });
  const { file } = await withSound(tracks(), phone.call, phone.pcap);
  expect((await file("pcap")).bytes.equals(phone.pcap)).toBe(true);
});

test("what is not there is refused with the reason", async () => {
  const { get, path } = await withSound(tracks());
  const refusal = async (address) => {
    const { status, body } = await get(address);
    return `${status} ${body.message}`;
  };

  expect(await refusal("/calls/b")).toBe("404 There is no call b.");
  expect(await refusal("/calls/a/attempts/2/recording")).toBe("404 There is no attempt 2 of call a.");
  expect(await refusal("/calls/a/attempts/first/recording")).toMatch(/^400 attempt/);
  expect(await refusal("/calls/a/attempts/1/waveform?fromMs=-1")).toMatch(/^400 fromMs/);
  expect(await refusal("/calls/a/attempts/1/pcap")).toBe("404 This attempt has no pcap.");
  expect(await refusal("/calls/a/attempts/1/sent-recording")).toBe("404 This attempt has no sent recording.");
  rmSync(path);
  expect(await refusal("/calls/a/attempts/1/waveform")).toMatch(/^404 .* is gone from the store's folder/);
});

test("a recording that was cut short on disk is refused, and not drawn as silence", async () => {
  const { get, path } = await withSound(tracks());
  for (const bytes of [100_000, 10, 0]) {
    truncateSync(path, bytes);
    expect((await get("/calls/a/attempts/1/waveform")).body.message).toMatch(/recording is damaged/);
  }
});

test("a pruned call keeps its turns, and says where its audio went", async () => {
  const { get, store } = await withSound(tracks());
  store.prune({ before: "2031-01-01T00:00:00.000Z", at: "2031-03-01T00:00:00.000Z" });

  const { attempts, view } = (await get("/calls/a")).body;
  expect(attempts[0].recording).toBeNull();
  expect(view.call.attempts[0].removal).toMatch(/2031-03-01/);
  expect(view.call.attempts[0].moments.filter(({ type }) => type === "turn")).toHaveLength(3);
  expect(await get("/calls/a/attempts/1/recording")).toMatchObject({
    status: 410,
    body: { message: expect.stringContaining("2031-03-01") },
  });
});
