// Makes sure that what answers is the process that was started: silent before it, there while it runs, silent after it.
import { setTimeout as delay } from "node:timers/promises";
import type { Command } from "../../adapters/workshop/command.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import { roughly } from "../../rig/model/wording.ts";
import { checkAddress } from "../doctor/addresses.ts";

const POLL_MS = 50;
/** A container's port can outlast its command by a moment. */
const LINGER_MS = 3000;

export class OwnAgent {
  readonly #channels: ChannelSpec[];
  readonly #env: NodeJS.ProcessEnv;

  constructor(channels: ChannelSpec[], env: NodeJS.ProcessEnv) {
    this.#channels = channels;
    this.#env = env;
  }

  /** Why a call could reach something else. */
  async whyTaken(): Promise<string | undefined> {
    const taken = (await this.#knock()).find(({ answers }) => answers);
    return taken && `Something that Sidetone did not start answers at ${taken.address}.`;
  }

  /** Runs `work` while the command's agent is up, and gives what went wrong. `work` is stopped if the command ends. */
  async during(
    start: () => Command,
    work: (signal: AbortSignal) => Promise<void>,
    { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
  ): Promise<string | undefined> {
    const taken = await this.whyTaken();
    if (taken) return taken;
    const command = start();
    const ended = new AbortController();
    void command.ended.then(({ how }) => ended.abort(how));
    const stop = AbortSignal.any([signal, ended.signal]);
    try {
      const silent = await this.#waitFor(true, timeoutMs, stop);
      if (ended.signal.aborted) {
        const cure = (await command.ended).ok ? " It must stay in the foreground." : "";
        return `The start command ${ended.signal.reason} before it could be called.${cure}`;
      }
      if (silent) return `Nothing answered at ${silent} within ${roughly(timeoutMs)} of the start command.`;
      await work(stop);
      if (ended.signal.aborted) return `The start command ${ended.signal.reason} during the calls.`;
    } finally {
      await command.stop();
    }
    const lingering = await this.#waitFor(false, LINGER_MS, signal);
    return (
      lingering &&
      `${lingering} still answers now that the start command has been stopped, so the calls may have reached something else.`
    );
  }

  /** Gives an address that never came to be as wanted. */
  async #waitFor(wanted: boolean, timeoutMs: number, signal: AbortSignal): Promise<string | undefined> {
    const untilMs = performance.now() + timeoutMs;
    for (;;) {
      const other = (await this.#knock()).find(({ answers }) => answers !== wanted);
      if (!other || signal.aborted || performance.now() > untilMs) return other?.address;
      await delay(POLL_MS);
    }
  }

  #knock(): Promise<{ address: string; answers: boolean }[]> {
    return Promise.all(
      this.#channels.map(async (channel) => ({
        address: channel.address,
        answers: (await checkAddress(channel, this.#env)).state === "ok",
      })),
    );
  }
}
