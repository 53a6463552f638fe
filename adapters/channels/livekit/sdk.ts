import type * as RtcNode from "@livekit/rtc-node";
import type * as ServerSdk from "livekit-server-sdk";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";

export type Rtc = typeof RtcNode;

export interface Sdk {
  rtc: Rtc;
  server: typeof ServerSdk;
}

let loading: Promise<Sdk> | undefined;

/** Both packages are optional peers, so this is where their absence is found. */
export function loadSdk(): Promise<Sdk> {
  loading ??= Promise.all([
    import("@livekit/rtc-node").catch(unusable("@livekit/rtc-node")),
    import("livekit-server-sdk").catch(unusable("livekit-server-sdk")),
  ]).then(([rtc, server]) => ({ rtc, server }));
  return loading;
}

function unusable(name: string): (cause: NodeJS.ErrnoException) => never {
  return (cause) => {
    const missing = cause.code === "ERR_MODULE_NOT_FOUND" && cause.message.includes(`'${name}'`);
    const problem = missing ? "is not installed" : `could not be loaded: ${quote(messageOf(cause))}`;
    const message = `A LiveKit channel needs the ${name} package, which ${problem}.`;
    const optional = missing ? "" : ", with their optional dependencies";
    const hint = `Run npm install @livekit/rtc-node livekit-server-sdk beside Sidetone${optional}.`;
    throw new RigError({ code: "unreachable", message, hint }, { cause });
  };
}
