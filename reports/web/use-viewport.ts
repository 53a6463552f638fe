import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../rig/model/call.ts";
import type { Player } from "./player.ts";

const MIN_SHOWN_MS = 2000;
/** A call longer than the first opens with the second in view. */
const [FITS_MS, OPENING_MS] = [150_000, 60_000];
/** How far into the view the playhead is put, once it has left it. */
const LEAD_SHARE = 0.1;

export type Viewport = ReturnType<typeof useViewport>;

/** Which part of a recording the timeline shows. `scroller` is for the element that scrolls. */
export function useViewport(player: Player, lengthMs: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [wantedMs, setWantedMs] = useState(lengthMs > FITS_MS ? OPENING_MS : Infinity);
  const [widthPx, setWidthPx] = useState(1000);
  const [page, setPage] = useState(0);
  const shownMs = Math.min(lengthMs, wantedMs);
  const anchor = useRef<{ ms: number; share: number } | undefined>(undefined);

  const startMs = () => {
    const { scrollLeft = 0, scrollWidth = 1 } = scroller.current ?? {};
    return (lengthMs * scrollLeft) / scrollWidth;
  };
  /** Scrolls until `ms` is `share` of the way across. */
  const bring = (ms: number, share: number) => {
    const element = scroller.current;
    if (element) element.scrollLeft = ((ms - share * shownMs) / lengthMs) * element.scrollWidth;
    setPage(Math.floor(startMs() / shownMs));
  };
  const shareOf = (ms: number) => (ms - startMs()) / shownMs;
  const isShown = (ms: number) => shareOf(ms) >= 0 && shareOf(ms) <= 1;
  /** About the point `share` of the way across, or else the playhead if it is in view. */
  const zoom = (factor: number, share?: number) => {
    const { positionMs } = player.state;
    const about = share ?? (isShown(positionMs) ? shareOf(positionMs) : 0.5);
    anchor.current = { ms: startMs() + about * shownMs, share: about };
    setWantedMs(shownMs / factor >= lengthMs ? Infinity : Math.max(MIN_SHOWN_MS, shownMs / factor));
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidthPx(Math.max(1, entry?.contentRect.width ?? 0)));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (anchor.current) bring(anchor.current.ms, anchor.current.share);
    anchor.current = undefined;
    // The view keeps up with a playhead that runs out of it, and leaves alone one that the user has scrolled away from.
    let before = player.state;
    return player.subscribe(() => {
      const { positionMs, jumps } = player.state;
      if (shownMs < lengthMs && !isShown(positionMs) && (jumps !== before.jumps || isShown(before.positionMs)))
        bring(positionMs, LEAD_SHARE);
      before = player.state;
    });
  }, [shownMs, lengthMs]);

  /** What is drawn: the view, and enough on each side to scroll into. */
  const drawn: Span = { startMs: Math.max(0, (page - 1) * shownMs), endMs: Math.min(lengthMs, (page + 3) * shownMs) };
  return {
    ...{ scroller, shownMs, drawn, pxPerMs: widthPx / shownMs, startMs, bring, zoom },
    canZoomIn: shownMs > MIN_SHOWN_MS,
    isZoomed: shownMs < lengthMs,
    onScroll: () => setPage(Math.floor(startMs() / shownMs)),
  };
}
