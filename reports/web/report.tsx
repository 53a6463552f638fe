// The entry point of the one-file report, which the build bundles.
import { render } from "preact";
import { DATA_ELEMENT_ID, type PageData } from "../views/page-data.ts";
import { App } from "./app.tsx";
import { unpackSound } from "./sound.ts";

const textOf = (id: string) => document.getElementById(id)?.textContent ?? "";
const data: PageData = JSON.parse(textOf(DATA_ELEMENT_ID));
const root = document.getElementById("app");

if (root) render(<App data={data} loadSound={(id, format) => unpackSound(textOf(id), format)} />, root);
