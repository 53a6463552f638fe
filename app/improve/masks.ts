// What the user's commands print or write can hold any secret that they were given.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import type { Listing } from "../../adapters/workshop/listing.ts";
import { concealer } from "../../rig/inputs/environment.ts";
import { secretsIn } from "../../rig/secrets/secrets.ts";
import type { RunInputs } from "../prepare-run.ts";

const SECRET_NAME = /token|passw|secret|credential|key$|key_|auth$|dsn$/i;
/** A shorter value is a setting, such as MAX_TOKENS=1024. */
const MIN_SECRET_CHARS = 8;
const ENV_FILE = /^\.env(?:\..+)?$/;

export interface Masks {
  /** For what has been through the store, which took out the pack's secrets. */
  stored(text: string): string;
  output(text: string): string;
  /** Code is full of numbers, so only whole secrets are looked for. */
  code(text: string): string;
}

export function masksFor({ pack, agent }: RunInputs, { entries }: Listing, env: NodeJS.ProcessEnv): Masks {
  const fromFiles = [...entries].flatMap(([path, entry]) =>
    entry.kind === "file" && entry.part !== "dependencies" && ENV_FILE.test(basename(path))
      ? Object.entries(parseEnv(readFileSync(entry.from, "utf8")))
      : [],
  );
  const variables: [string, string | undefined][] = [...Object.entries(env), ...fromFiles];
  const secret = variables.flatMap(([name, value = ""]) => {
    const password = /^\w+:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1];
    if (password) return password;
    // A key in PEM is also printed a line at a time.
    return SECRET_NAME.test(name) ? value.split("\n").filter(({ length }) => length >= MIN_SECRET_CHARS) : [];
  });
  const [ofAgent, ofEnvironment] = [concealer(agent, env), concealer({ channels: [], models: { secret } }, {})];
  const stored = (text: string) => ofAgent(ofEnvironment(text));
  const { mask, blot } = secretsIn(pack);
  return {
    stored,
    output: (text) => stored(text).split("\n").map(mask).join("\n"),
    code: (text) => blot(stored(text)),
  };
}
