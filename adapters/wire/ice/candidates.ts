import { Candidate, type IceConnection } from "werift";
import { RigError } from "../../../rig/model/errors.ts";
import { list } from "../../../rig/model/wording.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { candidateHosts, isLoopback, isUsableCandidate, MAX_CANDIDATES } from "./description.ts";
import { gatherFrom } from "./gather.ts";
import { type IceSettings, parseIceUrl, serverName } from "./servers.ts";
import { leaveLoopback } from "./transport.ts";
import type { TurnServer } from "./turn.ts";

interface CandidatesOptions extends IceSettings {
  clock: Clock;
  loopbackOnly: boolean;
  note(summary: string): void;
}

/** The addresses that each end can be reached at. A candidate is its SDP line, from `a=candidate:` on. */
export class Candidates {
  readonly #ice: IceConnection;
  readonly #options: CandidatesOptions;
  readonly #servers: TurnServer[];
  readonly #closed = new AbortController();
  readonly #asking = new Set<Promise<void>>();
  readonly #failures: RigError[] = [];
  readonly #remote = new Set<string>();
  #widened: Promise<void> | undefined;

  constructor(ice: IceConnection, options: CandidatesOptions) {
    this.#ice = ice;
    this.#options = options;
    // Given no ICE servers, werift falls back on a public one.
    ice.stunServer = undefined;
    this.#servers = (options.iceServers ?? [])
      .flatMap(({ urls, username = "", credential = "" }) =>
        urls.flatMap((url) => parseIceUrl(url) ?? []).map((server) => ({ ...server, username, credential })),
      )
      .filter(({ kind }) => kind === "TURN" || !options.relayOnly);
  }

  /** Call it once the host candidates are there. As in a browser, a server that fails only costs its candidate. */
  async askServers(): Promise<void> {
    const { clock, note } = this.#options;
    if (this.#servers.some(({ kind, host }) => kind === "STUN" && !isLoopback(host))) await this.#widen();
    for (const server of this.#servers) {
      const asking = gatherFrom(server, this.#ice, clock, this.#closed.signal)
        .then(
          (found) => note(`${serverName(server)}: ${found}`),
          (failure: RigError) => {
            this.#failures.push(failure);
            note(failure.message);
          },
        )
        .finally(() => this.#asking.delete(asking));
      this.#asking.add(asking);
    }
  }

  /** Our candidates as they are found. It throws if there is none, for want of a relay. */
  async *local(): AsyncGenerator<{ lines: string[]; last: boolean }> {
    for (let given = 0, last = false; !last; ) {
      const found = this.#ice.localCandidates;
      if (found.length === given && this.#asking.size > 0) {
        await Promise.race(this.#asking);
        continue;
      }
      if (found.length === 0 && this.#failures[0]) throw this.#failures[0];
      const lines = found.slice(given).map((candidate) => `a=candidate:${candidate.toSdp()}`);
      given = found.length;
      last = this.#asking.size === 0;
      yield { lines, last };
    }
  }

  get remoteHosts(): string[] {
    return candidateHosts([...this.#remote].join("\n"));
  }

  /** Takes the far end's candidates, from its description or later. Those that cannot be used are passed over. */
  async addRemote(lines: string[]): Promise<void> {
    const fresh = [...new Set(lines)].filter((line) => isUsableCandidate(line) && !this.#remote.has(line));
    if (this.#remote.size + fresh.length > MAX_CANDIDATES) {
      throw new Error(`it has more than ${MAX_CANDIDATES} candidates`);
    }
    for (const line of fresh) {
      this.#remote.add(line);
      await this.#ice.addRemoteCandidate(Candidate.fromSdp(line.slice("a=candidate:".length)));
    }
  }

  /** aiortc offers no loopback candidate, and nor does an agent in a container. */
  async reachRemote(): Promise<void> {
    if (this.#remote.size > 0 && !this.remoteHosts.some(isLoopback)) await this.#widen();
  }

  noPath(): RigError {
    const hosts = list(this.remoteHosts, "or") || "a far end that gave no IP address";
    const [failure] = this.#failures;
    const message = `ICE failed: no UDP path was found to ${hosts}.${failure ? ` ${failure.message}` : ""}`;
    const hint = this.#servers.some(({ kind }) => kind === "TURN")
      ? "Check that the TURN server may relay to the agent's candidates, and that it can reach them over UDP."
      : "Allow UDP to the agent's candidates, and have it give an address that this machine can reach. Or add a TURN server under iceServers.";
    return new RigError({ code: "unreachable", message, hint: failure?.hint ?? hint });
  }

  /** Resolves once no further socket can open. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all([this.#widened, ...this.#asking]);
  }

  async #widen(): Promise<void> {
    const { loopbackOnly, relayOnly } = this.#options;
    if (loopbackOnly && !relayOnly && !this.#closed.signal.aborted) this.#widened ??= leaveLoopback(this.#ice);
    await this.#widened;
  }
}
