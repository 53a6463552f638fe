import { useMemo } from "preact/hooks";
import { describeHealth } from "../views/turn-notes.ts";
import { Checks } from "./checks.tsx";
import { type Download, Downloads } from "./downloads.tsx";
import { Network } from "./network.tsx";
import { Signalling, SipLadder } from "./sip-ladder.tsx";
import { leaveSpaceFree } from "./use-keys.ts";
import type { Listening } from "./use-listening.ts";

interface Props {
  listening: Listening;
  downloads: Download[];
  open?: string;
  onOpen(pane: string | undefined): void;
}

/** The checks, and whatever else the attempt has, one at a time. */
export function Panes({ listening: { attempt, recording, turns, choose }, downloads, open, onOpen }: Props) {
  const { network, signals, line, seed, health, audio, isImported } = attempt;
  const isPlayable = Boolean(recording.source);
  const checks = useMemo(
    () => (
      <>
        <Checks checks={attempt.checks} {...{ turns, isPlayable, choose }} />
        {!isImported && (
          <p class="quiet aside">
            {line && `The line: ${line}. `}Call seed {seed}, derived from the run’s. {audio && describeHealth(health)}
          </p>
        )}
      </>
    ),
    [attempt, isPlayable],
  );
  const panes = [
    { id: undefined, name: "Checks", body: checks },
    { id: "sip", name: "SIP ladder", body: network && network.sip.length > 0 && <SipLadder network={network} /> },
    { id: "network", name: "Network", body: network && <Network network={network} /> },
    { id: "signalling", name: "Signalling", body: signals.length > 0 && <Signalling signals={signals} /> },
    { id: "downloads", name: "Downloads", body: downloads.length > 0 && <Downloads downloads={downloads} /> },
  ].filter(({ body }) => body);
  const shown = panes.find(({ id }) => id === open) ?? panes[0];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: it only follows a click on a control.
    <section class="card panes" aria-label="Details" onClick={leaveSpaceFree}>
      <div class="tabs">
        {panes.map((pane) => (
          <button type="button" key={pane.name} aria-current={pane === shown} onClick={() => onOpen(pane.id)}>
            {pane.name}
            {pane.id === "network" && network?.oneWay[0] && <small class="failed"> one-way audio</small>}
          </button>
        ))}
      </div>
      {shown?.body}
    </section>
  );
}
