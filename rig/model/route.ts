/** Checks on a call to `sidetone answer`. */
export type RouteRule = never;
