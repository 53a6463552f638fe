import type { FunctionComponent } from "preact";
import type { DeskPath } from "../../views/desk-paths.ts";
import { DeskCallPage } from "./call/page.tsx";
import { JobsPage } from "./jobs/page.tsx";
import { RealCallsPage } from "./real-calls/page.tsx";
import { ReplayListPage } from "./replays/list.tsx";
import { ReplayPage } from "./replays/page.tsx";
import { ReviewPage } from "./review/page.tsx";
import { DeskComparisonPage } from "./runs/comparison-page.tsx";
import { OverviewPage } from "./runs/overview.tsx";
import { RunListPage } from "./runs/run-list.tsx";
import { DeskRunPage } from "./runs/run-page.tsx";
import { ScenariosPage } from "./scenarios/page.tsx";

export const PAGES: Partial<Record<DeskPath, FunctionComponent<{ id: string }>>> = {
  "/": OverviewPage,
  "/runs": RunListPage,
  "/runs/:id": DeskRunPage,
  "/comparisons/:id": DeskComparisonPage,
  "/calls/:id": DeskCallPage,
  "/review": ReviewPage,
  "/real-calls": RealCallsPage,
  "/replays": ReplayListPage,
  "/replays/:id": ReplayPage,
  "/scenarios": ScenariosPage,
  "/jobs": JobsPage,
};
