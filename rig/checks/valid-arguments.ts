import { count } from "../model/wording.ts";
import { type Check, failed, inconclusive, notApplicable, passed } from "./check.ts";
import { unserved } from "./observable.ts";
import { arrivalOf, pointAtRequest, type Request, requestsOf, undecided } from "./requests.ts";
import { instant, sideOf } from "./scope.ts";

export const validArguments: Check<"validArguments"> = (_, call, scope) => {
  const blind = unserved(call);
  if (blind) return blind;
  const definitions = call.record.job.world?.definitions ?? {};
  const hasSchema = ({ tool = "" }: Request) => Object.hasOwn(definitions, tool) && definitions[tool]?.parameters;
  const side = (request: Request) => sideOf(arrivalOf(request), scope);
  const requests = requestsOf(call).filter((request) => hasSchema(request) && side(request) !== "out");
  const served = requests.filter((request) => request.type === "tool");
  const invalid = served.filter((request) => request.invalid !== undefined);
  const first = invalid.find((request) => side(request) === "in");
  if (first)
    return failed(`The agent's request to ${first.tool} was refused. ${first.invalid}`, [pointAtRequest(first, call)]);
  const open = invalid[0] ?? requests.find(({ type }) => type !== "tool");
  if (open?.type === "claim") {
    const reason = `The agent ran ${open.tool} by itself, so the rig did not check its arguments.`;
    return inconclusive("setup", reason, [pointAtRequest(open, call)]);
  }
  if (open) return undecided(open, call, scope);
  if (served.length === 0) return notApplicable("The agent called no tool that has `parameters`.");
  const evidence = served.map((request) => pointAtRequest(request, call));
  const reason = `The arguments of ${count(served.length, "request")} fitted the tool's parameters.`;
  return { ...passed(reason, evidence), heldAt: instant(call.record.ending.atMs) };
};
