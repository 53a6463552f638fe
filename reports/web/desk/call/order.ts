// Next and Previous follow a call's run, failures first. A page that lists calls in another order hands that over:
//
//   useCallOrder("Review queue", items.map(({ callId }) => callId));
//
// Its links stay plain. A call that is then opened in the same tab, and is in the list, moves along the list and goes
// back to that page with its filters. The list is kept as it was, so a queue that shrinks meanwhile skips nothing.
import { useLayoutEffect } from "preact/hooks";
import { recall, remember } from "../../remembered.ts";

export interface CallOrder {
  name: string;
  href: string;
  ids: string[];
}

const KEY = "call-order";
let shown: Omit<CallOrder, "href"> | undefined;

// Leaving any other page replaces the order, so that an old one never steers a call that was reached another way.
addEventListener("pagehide", () => {
  if (!location.pathname.startsWith("/calls/")) remember(KEY, shown && { ...shown, href: location.href });
});

/** With no `ids`, as while they load, calls follow their run. */
export function useCallOrder(name: string, ids: string[] | undefined): void {
  useLayoutEffect(() => {
    shown = ids && { name, ids };
    return () => {
      shown = undefined;
    };
  });
}

export function orderHolding(callId: string): CallOrder | undefined {
  const order = recall<CallOrder>(KEY);
  return order?.ids.includes(callId) ? order : undefined;
}
