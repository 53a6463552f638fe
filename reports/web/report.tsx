// The entry point of the one-file report, which the build bundles.
import { render } from "preact";
import { DATA_ELEMENT_ID, type PageData } from "../views/page-data.ts";
import { App } from "./app.tsx";

const data: PageData = JSON.parse(document.getElementById(DATA_ELEMENT_ID)?.textContent ?? "");
const root = document.getElementById("app");

if (root) render(<App data={data} />, root);
