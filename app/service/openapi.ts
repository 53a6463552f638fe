import { z } from "zod";
import { packageVersion } from "../package-root.ts";
import { TOKEN_VARIABLE } from "./access.ts";
import { type Api, json, REFUSED } from "./api.ts";

export const API_ROOT = "/api/v1";

const DESCRIPTION = `All that the listening desk does. Within v1, fields and values may be added, and none is removed or \
changed, but for what is under a "view". A list takes limit and offset. A write is a POST of JSON.`;

/** After every other route. */
export function serveDocument(api: Api): void {
  const registry = api.openAPIRegistry;
  registry.registerComponent("securitySchemes", "token", {
    type: "http",
    scheme: "bearer",
    description: `The service's ${TOKEN_VARIABLE}. One that was started without it needs none.`,
  });
  registry.registerPath({
    method: "get",
    path: "/openapi.json",
    summary: "Get this document",
    tags: ["Service"],
    responses: { 200: json(z.looseObject({}), "OpenAPI 3.1."), ...REFUSED },
  });
  for (const definition of registry.definitions) {
    if (definition.type === "route") definition.route.operationId ??= operationIdOf(definition.route);
  }
  api.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: {
      title: "Sidetone",
      version: packageVersion,
      description: DESCRIPTION,
      license: { name: "MIT" },
    },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }, {}],
  });
}

/** `postJobsByIdCancel`, which a generated client takes for a method's name. */
function operationIdOf({ method, path }: { method: string; path: string }): string {
  const words = path.replaceAll("{", "by-").match(/[a-z\d]+/gi) ?? [];
  return method + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}
