import type { JsonObject } from "./values.ts";

/** A check of the user's own. Once its pack is loaded, `file` is absolute and `sha256` pins what it held. */
export interface ModuleRule {
  kind: "module";
  file: string;
  sha256?: string;
  /** With `${NAME}` unexpanded. */
  options?: JsonObject;
}
