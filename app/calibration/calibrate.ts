import { setMaxListeners } from "node:events";
import { HostLoadWatch } from "../../adapters/clock/host-load.ts";
import { systemClock as clock } from "../../adapters/clock/system-clock.ts";
import { interrupted } from "../../adapters/wire/http/failures.ts";
import { hear } from "../../rig/hear/hear.ts";
import type { ChannelSpec, Rung } from "../../rig/model/agent.ts";
import type { CallRecord } from "../../rig/model/call.ts";
import { deriveSeed } from "../../rig/model/random.ts";
import { type Errors, errorsOf } from "../../simulators/responder/errors.ts";
import { type Clips, planCall } from "../../simulators/responder/plan.ts";
import type { SteadyNoise } from "../../simulators/responder/steady-noise.ts";
import { Channels } from "../channels.ts";
import { protocolNamed } from "../protocols.ts";
import type { LocalSpeech } from "../speech.ts";
import { callResponder, withSteps } from "./call.ts";
import { type ExpectedCall, type Ports, spawnResponder } from "./responder-process.ts";

interface Route {
  rung: Rung;
  sampleRate: number;
  address(ports: Ports): string;
}

/** By protocol. */
export const ROUTES = {
  twilio: { rung: "audio", sampleRate: 8000, address: ({ httpPort }) => `ws://127.0.0.1:${httpPort}/twilio` },
  pcm: { rung: "audio", sampleRate: 16_000, address: ({ httpPort }) => `ws://127.0.0.1:${httpPort}/pcm` },
  sip: { rung: "sip", sampleRate: 8000, address: ({ sipPort }) => `sip:responder@127.0.0.1:${sipPort}` },
  offer: { rung: "webrtc", sampleRate: 16_000, address: ({ httpPort }) => `http://127.0.0.1:${httpPort}/api/offer` },
} satisfies Record<string, Route>;

export const CALIBRATED_PROTOCOLS = Object.keys(ROUTES) as (keyof typeof ROUTES)[];

/** One call's protocol, and the noise on the responder's side. */
export interface Condition {
  protocol: keyof typeof ROUTES;
  noise?: SteadyNoise;
}

export interface CalibrationOptions {
  conditions: Condition[];
  clips: Clips;
  /** In each call. */
  yields: number;
  seed: number;
  speech: Pick<LocalSpeech, "recogniser" | "synthesiser">;
  signal: AbortSignal;
}

export interface Calibrated extends Condition {
  record: CallRecord;
  errors: Errors;
}

/** Holds one call for each condition, side by side, and sets the rig's figures against the responder's. */
export async function calibrate(options: CalibrationOptions): Promise<Calibrated[]> {
  const { clips, yields, seed, speech } = options;
  const calls = options.conditions.map((condition, index) => ({
    ...condition,
    callId: `calibration-${index}`,
    plan: planCall(clips, yields, deriveSeed(seed, index), condition.noise),
    sampleRate: ROUTES[condition.protocol].sampleRate,
    opus: ROUTES[condition.protocol].rung === "webrtc",
  }));
  const responder = await spawnResponder(calls);
  try {
    const results: Calibrated[] = [];
    for (const { protocol, noise, plan, callId, record } of await holdCalls(calls, responder, options)) {
      if (options.signal.aborted) throw interrupted();
      const { turns } = await hear(record, speech.recogniser);
      results.push({ protocol, noise, record, errors: errorsOf(plan, responder.truths.get(callId) ?? [], turns) });
    }
    return results;
  } finally {
    responder.close();
  }
}

async function holdCalls(calls: (Condition & Required<ExpectedCall>)[], ports: Ports, options: CalibrationOptions) {
  const { recogniser, synthesiser } = options.speech;
  const signal = AbortSignal.any([options.signal]);
  setMaxListeners(0, signal);
  const channels = new Channels({});
  const hostLoad = new HostLoadWatch(clock);
  try {
    const ready = await Promise.all(
      calls.map(async (call) => {
        const spec = channelTo(call, ports);
        return { call, spec, channel: await channels.prepare(spec) };
      }),
    );
    return await Promise.all(
      ready.map(async ({ call, spec, channel }) => {
        const parts = { channel, recogniser, synthesiser, clock, hostLoad, callId: call.callId, signal };
        return { ...call, record: await withSteps(call.plan, (steps) => callResponder(steps, spec, parts)) };
      }),
    );
  } finally {
    hostLoad.close();
    await channels.close();
  }
}

function channelTo({ protocol }: Condition, ports: Ports): ChannelSpec {
  const { rung } = ROUTES[protocol];
  const address = ROUTES[protocol].address(ports);
  const settings = { [protocolNamed(protocol).addressKey]: address };
  return { name: rung === "audio" ? `${rung} (${protocol})` : rung, rung, protocol, address, local: true, settings };
}
