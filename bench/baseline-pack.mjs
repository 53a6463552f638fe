// No one range of pace and pitch suits every voice, so a wrong sample rate shows only against the agent's own figures.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { openPack } from "../dist/app/packs.js";
import { speakingRate } from "../dist/rig/measure/pace.js";
import { quantile } from "../dist/rig/model/statistics.js";
import { virtualCall } from "../dist/simulators/agent/proof/virtual-call.js";
import { data } from "./reference-run.mjs";

const MARGIN = 0.2;

/** Writes `interaction` with its pace and pitch bounded around those of one healthy call, and gives the file. */
export async function baselinePack(speech) {
  const { pack, file } = await openPack("interaction");
  const { turns } = await virtualCall({ pack: "interaction", scenario: "greeting", rung: "audio" }, pack, 0, speech);
  const around = (figureOf) => {
    const figures = turns.filter(({ speaker }) => speaker === "agent").flatMap((turn) => figureOf(turn) ?? []);
    const median = quantile(figures, 0.5);
    return { min: Math.round(median * (1 - MARGIN)), max: Math.round(median * (1 + MARGIN)) };
  };
  const document = parseDocument(readFileSync(file, "utf8"));
  document.setIn(["requirements", "natural-pace", "speakingRate"], around(speakingRate));
  document.setIn(
    ["requirements", "natural-pitch", "pitch"],
    around(({ acoustics }) => acoustics?.pitchHz),
  );
  const path = join(data, "interaction.yaml");
  writeFileSync(path, String(document));
  return path;
}
