// No one range of pitch suits every voice, so a wrong sample rate shows only against the agent's own.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { openPack } from "../dist/app/packs.js";
import { quantile } from "../dist/rig/model/statistics.js";
import { virtualCall } from "../dist/simulators/agent/proof/virtual-call.js";
import { data } from "./reference-run.mjs";

const MARGIN = 0.2;

/** Writes `interaction` with its pitch bounded around that of one healthy call, and gives the file. */
export async function baselinePack(speech) {
  const { pack, file } = await openPack("interaction");
  const { turns } = await virtualCall({ pack: "interaction", scenario: "greeting", rung: "audio" }, pack, 0, speech);
  const medianHz = quantile(
    turns.flatMap(({ acoustics }) => acoustics?.pitchHz ?? []),
    0.5,
  );
  const pitch = { min: Math.round(medianHz * (1 - MARGIN)), max: Math.round(medianHz * (1 + MARGIN)) };
  const document = parseDocument(readFileSync(file, "utf8"));
  document.setIn(["requirements", "natural-pitch", "pitch"], pitch);
  const path = join(data, "interaction.yaml");
  writeFileSync(path, String(document));
  return path;
}
