// The desk itself: one page, which draws whatever its path names.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono } from "hono";
import { etag } from "hono/etag";
import { DESK_PATHS } from "../../reports/views/desk-paths.ts";
import { packageRoot } from "../package-root.ts";

const ASSETS = { "desk.js": "text/javascript", "desk.css": "text/css" };

const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/desk.css">
<script type="module" src="/desk.js"></script>
<title>Sidetone</title>
</head>
<body><noscript>The desk needs JavaScript.</noscript><div id="app"></div></body>
</html>
`;

export function servePages(app: Hono): void {
  for (const path of DESK_PATHS) app.get(path, (c) => c.html(PAGE));
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/${name}`, etag(), async (c) =>
      c.body(await readFile(join(packageRoot, "dist/reports/bundle", name), "utf8"), 200, {
        "Content-Type": `${type}; charset=utf-8`,
        "Cache-Control": "no-cache",
      }),
    );
  }
}
