import type { FunctionComponent } from "preact";
import type { DeskPath } from "../../views/desk-paths.ts";
import { DeskCallPage } from "./call/page.tsx";
import { JobsPage } from "./jobs/page.tsx";
import { ScenariosPage } from "./scenarios/page.tsx";

export const PAGES: Partial<Record<DeskPath, FunctionComponent<{ id: string }>>> = {
  "/calls/:id": DeskCallPage,
  "/scenarios": ScenariosPage,
  "/jobs": JobsPage,
};
