// Writes the JSON Schemas for editors into schemas/. Run `npm run build` first.
import { mkdirSync, writeFileSync } from "node:fs";
import { PROTOCOLS } from "../dist/app/protocols.js";
import { editorSchemas } from "../dist/rig/inputs/editor-schemas.js";

const folder = new URL("../schemas/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries(editorSchemas(PROTOCOLS))) {
  writeFileSync(new URL(name, folder), `${JSON.stringify(schema, null, 2)}\n`);
}
