/**
 * Makes freshly parsed JSON point at the equal parts of an earlier value. The calls of a run repeat their caller, their
 * world and most of their words, so a loaded run takes a fraction of the memory. Nothing may change a stored value.
 */
export function sharing<Value>(value: Value, earlier: unknown): Value {
  if (value === earlier) return earlier as Value;
  if (!isContainer(value) || !isContainer(earlier) || Array.isArray(value) !== Array.isArray(earlier)) return value;
  const [keys, earlierKeys] = [Object.keys(value), Object.keys(earlier)];
  const own: Record<string, unknown> = value;
  let isEqual = keys.length === earlierKeys.length;
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] as string;
    if (Object.hasOwn(earlier, key)) own[key] = sharing(own[key], earlier[key]);
    isEqual &&= key === earlierKeys[index] && own[key] === earlier[key];
  }
  return isEqual ? (earlier as Value) : value;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
