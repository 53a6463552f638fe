// The entry point of the desk, which the build bundles.
import { render } from "preact";
import { callPath, type DeskPath } from "../../views/desk-paths.ts";
import { CallLink } from "../links.ts";
import { Brand } from "../parts.tsx";
import { RunningNow } from "./jobs/controls.tsx";
import { PAGES } from "./pages.ts";

const SECTIONS = {
  "/": "Overview",
  "/runs": "Runs",
  "/review": "Review",
  "/real-calls": "Real calls",
  "/scenarios": "Scenarios",
  "/jobs": "Jobs",
};

function Desk() {
  const [, section, id = ""] = location.pathname.split("/");
  const Page = PAGES[`/${section}${id && "/:id"}` as DeskPath];
  return (
    <CallLink.Provider value={callPath}>
      <header class="top">
        <Brand href="/" />
        <nav class="sections" aria-label="Sections">
          {Object.entries(SECTIONS).map(([path, name]) => (
            <a key={path} href={path} aria-current={path === `/${section}` ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <RunningNow />
      </header>
      <main>{Page && <Page id={decodeURIComponent(id)} />}</main>
    </CallLink.Provider>
  );
}

const root = document.getElementById("app");
if (root) render(<Desk />, root);
