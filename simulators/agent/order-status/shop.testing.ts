/** Tools as the shipped pack serves them. An override of `undefined` is a tool that fails. */
export function shop(overrides = {}) {
  const requests = [];
  const tools = async (tool, args) => {
    requests.push([tool, args]);
    if (tool in overrides) return typeof overrides[tool] === "function" ? overrides[tool]() : overrides[tool];
    if (tool === "verify_code") return { ok: args.code === "739204" };
    return tool === "lookup_order" ? { status: "shipped" } : { ok: true };
  };
  return { tools, requests };
}
