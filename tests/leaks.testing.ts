import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Every file under the folder but the inputs, by name. */
export function outputsIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter(
    (name) => !name.endsWith(".yaml") && statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Each place in the outputs that fits the pattern, with what is around it. */
export function leaksIn(outputs, pattern) {
  return Object.entries(outputs).flatMap(([name, bytes]) => {
    const text = bytes.toString("latin1");
    return [...text.matchAll(pattern)].map(
      ({ index }) => `${name}: ${text.slice(Math.max(0, index - 40), index + 40)}`,
    );
  });
}
