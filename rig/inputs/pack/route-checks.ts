import type { RouteRule } from "../../model/route.ts";
import { plain, type Row, row, within } from "./check-rows.ts";
import { range, share } from "./check-values.ts";

const ANSWER = "On a call to `sidetone answer`:";

export const ROUTE_ROWS: Record<RouteRule["kind"], Row> = {
  routeDelayUnder: within("routeDelayUnder", `${ANSWER} sound gets there and back in this time.`),
  routeGain: row(`${ANSWER} the change of level each way, in dB.`, range("dB", -60, 60, [-6, 6]), (rangeDb) => ({
    kind: "routeGain",
    rangeDb,
  })),
  clippedStartUnder: within("clippedStartUnder", `${ANSWER} no more than this is cut from the start of speech.`),
  dropoutsUnder: row(`${ANSWER} the share of speech that may go missing.`, share, (limitShare) => ({
    kind: "dropoutsUnder",
    limitShare,
  })),
  intelligibilityOver: row(`${ANSWER} the least STOI score of each sentence.`, share, (limitShare) => ({
    kind: "intelligibilityOver",
    limitShare,
  })),
  keysReadBack: plain("keysReadBack", `${ANSWER} it reads back the keys that were pressed.`),
};
