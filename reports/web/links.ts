import { createContext } from "preact";
import { callFragment } from "../views/phrases.ts";

/** The address of a call: a fragment in the one-file report, and a page of its own on the desk. */
export const CallLink = createContext<(id: string, turn?: number) => string>(callFragment);
