import type { FunctionComponent } from "preact";
import type { DeskPath } from "../../views/desk-paths.ts";

export const PAGES: Partial<Record<DeskPath, FunctionComponent<{ id: string }>>> = {};
