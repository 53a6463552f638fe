import type { NetworkView } from "../views/network-view.ts";
import type { Part, Screen } from "./screen.ts";

export function printNetwork(screen: Screen, { facts, table, oneWay, notes, pcap }: NetworkView): void {
  screen.heading("Network");
  screen.table(facts.map(({ label, value }) => [["quiet", label], value]));
  if (table.length > 0) screen.line();
  screen.table(table.map((cells, row) => cells.map((cell, column): Part => (row && column ? cell : ["quiet", cell]))));
  for (const { sentence } of oneWay) screen.wrap(["  "], ["failed", `One-way audio. ${sentence}`]);
  for (const note of notes) screen.wrap(["  "], ["quiet", note]);
  if (pcap) screen.line("  ", pcap, ["quiet", "  (opens in Wireshark)"]);
}
