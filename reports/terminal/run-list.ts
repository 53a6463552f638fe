import type { RunListing } from "../../rig/ports/store.ts";
import { describeOthers, verdictOfListing } from "../views/conclusion.ts";
import { SYMBOLS } from "../views/phrases.ts";
import { type Part, Screen, type TerminalOptions } from "./screen.ts";

export function renderRunList(listings: RunListing[], options: TerminalOptions): string {
  const screen = new Screen(options);
  const [newest] = listings;
  if (!newest) {
    screen.line("No run is stored here. Make one with `sidetone run PACK --agent AGENT.yaml`, or try `sidetone demo`.");
    return screen.toString();
  }
  const header = ["Run", "Verdict", "Passed", "Pack", "Agent", "Channels", ""].map((title): Part => ["quiet", title]);
  screen.table([header, ...listings.map(rowOf)], [2]);
  screen.line();
  screen.line(["quiet", "Open one: "], ["link", `sidetone runs show ${newest.id}${options.dataFlag}`]);
  return screen.toString();
}

function rowOf(listing: RunListing): Part[] {
  const { id, status, kind, pack, agent, channels, requested, exploratory, verdicts, liveBaseline, isBaseline } =
    listing;
  const neverRun = requested - Object.values(verdicts).reduce((a, b) => a + b);
  const verdict = verdictOfListing(listing);
  const state = { finished: [], interrupted: ["interrupted"], running: ["running or killed"] }[status];
  return [
    id,
    [verdict, `${SYMBOLS[verdict]} ${verdict}${kind ? ` (${kind})` : ""}`],
    `${verdicts.passed}/${requested}`,
    pack,
    `${agent.name} ${agent.version}${agent.local ? " LOCAL" : ""}`,
    channels.length > 2 ? `${channels.length} channels` : channels.join(", "),
    [
      "quiet",
      [
        ...(listing.origin ? [listing.origin.toUpperCase()] : []),
        ...(isBaseline ? ["BASELINE"] : []),
        ...(liveBaseline ? ["live baseline"] : []),
        ...describeOthers({ ...verdicts, neverRun, critical: 0 }),
        ...(exploratory ? [`${exploratory} exploratory`] : []),
        ...state,
      ].join(", "),
    ],
  ];
}
