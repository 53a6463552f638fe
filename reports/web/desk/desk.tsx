// The entry point of the desk, which the build bundles.
import { render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { messageOf } from "../../../rig/model/errors.ts";
import { callPath, type DeskPath } from "../../views/desk-paths.ts";
import { CallLink } from "../links.ts";
import { Brand } from "../parts.tsx";
import { Failure } from "./api.tsx";
import { RunningNow } from "./jobs/controls.tsx";
import { PAGES } from "./pages.ts";
import { useTitle } from "./use-title.ts";

const SECTIONS = {
  "/": "Overview",
  "/runs": "Runs",
  "/review": "Review",
  "/real-calls": "Real calls",
  "/replays": "Replays",
  "/scenarios": "Scenarios",
  "/jobs": "Jobs",
};

/** The section of a page that is none itself. */
const WITHIN: Record<string, string> = { "/comparisons": "/runs" };

function NotFound() {
  useTitle("Not found");
  return (
    <>
      <div class="page-head">
        <h1>There is no such page</h1>
      </div>
      <p>
        The desk has nothing at <code>{location.pathname}</code>. Check the link, or start from the{" "}
        <a href="/">Overview</a>.
      </p>
    </>
  );
}

function CurrentPage() {
  const [crash] = useErrorBoundary((error) => reportError(error));
  if (crash) return <Failure message={`This page could not be drawn. Load it again. ${messageOf(crash)}`} />;
  const [, section, ...rest] = location.pathname.split("/");
  const Page = rest.length <= 1 && PAGES[`/${section}${rest[0] ? "/:id" : ""}` as DeskPath];
  return Page ? <Page id={decodeURIComponent(rest[0] ?? "")} /> : <NotFound />;
}

function Desk() {
  const section = `/${location.pathname.split("/")[1]}`;
  const current = WITHIN[section] ?? section;
  return (
    <CallLink.Provider value={callPath}>
      <header class="top">
        {/* Not a link, since the fragment holds each page's filters. */}
        <button type="button" class="skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the page
        </button>
        <Brand href="/" />
        <nav class="sections" aria-label="Sections">
          {Object.entries(SECTIONS).map(([path, name]) => (
            <a key={path} href={path} aria-current={path === current ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <RunningNow />
      </header>
      <main tabIndex={-1}>
        <CurrentPage />
      </main>
    </CallLink.Provider>
  );
}

const root = document.getElementById("app");
if (root) render(<Desk />, root);
