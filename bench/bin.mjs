import { fileURLToPath } from "node:url";

/** The built command. */
export const BIN = fileURLToPath(new URL("../dist/app/cli/bin.js", import.meta.url));
