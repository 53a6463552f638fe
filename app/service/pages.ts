// The desk itself: one page, which draws whatever its path names.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Context, Hono } from "hono";
import { etag } from "hono/etag";
import { html } from "hono/html";
import { DESK_PATHS } from "../../reports/views/desk-paths.ts";
import { packageRoot } from "../package-root.ts";
import { isRead } from "./guards.ts";
import { API_ROOT } from "./openapi.ts";

const bundled = (name: string) => () => readFile(join(packageRoot, "dist/reports/bundle", name), "utf8");

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20" stroke="#3b82f6" stroke-width="2.2" stroke-linecap="round"><path d="M2 8v4M6 5v10M10 2v16M14 6v8M18 9v2"/></svg>`;

const ASSETS = [
  { path: "/desk.js", type: "text/javascript", read: bundled("desk.js") },
  { path: "/desk.css", type: "text/css", read: bundled("desk.css") },
  { path: "/icon.svg", type: "image/svg+xml", read: async () => ICON },
];

const page = (title: string, body: ReturnType<typeof html>) => html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/desk.css">
<title>${title}</title>
</head>
<body>${body}</body>
</html>
`;

const DESK = page(
  "Sidetone",
  html`<noscript>The desk needs JavaScript.</noscript><div id="app"></div><script type="module" src="/desk.js"></script>`,
);

export const isForPage = ({ req }: Context) => !req.path.startsWith("/api/") && req.path !== "/metrics";

/** The form has no action, so it is posted to the page that was asked for. */
export function signInPage(trouble?: string) {
  return page(
    "Sign in · Sidetone",
    html`<main><form class="card sign-in" method="post">
<h1>Sign in to Sidetone</h1>
<p class="quiet">This desk holds recordings of calls. Whoever runs the service has its token.</p>
${trouble && html`<p class="notice failed" role="alert">${trouble}</p>`}
<label for="token">Token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
<button class="primary">Sign in</button>
</form></main>`,
  );
}

/** They hold nothing from the store, so they need no token. */
export function serveAssets(app: Hono): void {
  for (const { path, type, read } of ASSETS) {
    app.get(path, etag(), async (c) =>
      c.body(await read(), 200, { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "no-cache" }),
    );
  }
}

export function servePages(app: Hono): void {
  for (const path of DESK_PATHS) app.get(path, (c) => c.html(DESK));
  app.notFound((c) => {
    if (isForPage(c) && isRead(c.req.method)) return c.html(DESK, 404);
    return c.json(
      { message: "There is nothing at this address.", hint: `${API_ROOT}/openapi.json lists each route.` },
      404,
    );
  });
}
