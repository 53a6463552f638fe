import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const aboveApp = dirname(dirname(fileURLToPath(import.meta.url)));

/** The folder that holds package.json, whether this file runs from `dist` or, under test, from source. */
export const packageRoot = basename(aboveApp) === "dist" ? dirname(aboveApp) : aboveApp;

export const packageVersion: string = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
