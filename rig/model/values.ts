export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Whether `actual` holds at least `expected`: further keys and further list items are allowed.
 * 739204 equals "739204", because a pack's author may leave out the quotes.
 */
export function contains(actual: Json | undefined, expected: Json): boolean {
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual)) return false;
    return expected.length === 0 ? actual.length === 0 : matchesDistinctItems(actual, expected);
  }
  if (isJsonObject(expected)) {
    if (!isJsonObject(actual)) return false;
    return Object.entries(expected).every(([key, value]) =>
      contains(Object.hasOwn(actual, key) ? actual[key] : undefined, value),
    );
  }
  if (expected === null) return actual === null || actual === undefined;
  const isText = (value: unknown) => typeof value === "string" || typeof value === "number";
  return isText(expected) && isText(actual) ? String(actual) === String(expected) : actual === expected;
}

/** Bipartite matching, so that two expected items are never met by one actual item. */
function matchesDistinctItems(actual: Json[], expected: Json[]): boolean {
  const owners = new Map<number, Json>();
  const place = (wanted: Json, tried: Set<number>): boolean =>
    actual.some((item, index) => {
      if (tried.has(index) || !contains(item, wanted)) return false;
      tried.add(index);
      const owner = owners.get(index);
      if (owner !== undefined && !place(owner, tried)) return false;
      owners.set(index, wanted);
      return true;
    });
  return expected.every((wanted) => place(wanted, new Set()));
}

/** `changes` laid over `state`, at every depth. */
export function merged(state: JsonObject, changes: JsonObject): JsonObject {
  return updated(state, changes, (old, value) =>
    isJsonObject(old) && isJsonObject(value) ? merged(old, value) : value,
  );
}

/** Built from entries, so that a key such as `__proto__` is only ever a key. */
export function updated(
  state: JsonObject,
  changes: JsonObject,
  combine: (old: Json, change: Json) => Json,
): JsonObject {
  const entries = new Map(Object.entries(state));
  for (const [key, change] of Object.entries(changes)) entries.set(key, combine(entries.get(key) ?? null, change));
  return Object.fromEntries(entries);
}
