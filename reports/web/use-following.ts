import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How much of the list stays above a row that is scrolled to. */
const ABOVE_SHARE = 0.3;
/** In a long list, rows take their true heights only once they are near the view, and that moves the current one. */
const SETTLING_FRAMES = 4;

/**
 * Keeps the current row of a scrolling list in view, and never scrolls the page. Once the user scrolls the list, it
 * stays where they put it, until `jumps` changes or `resume` is called.
 */
export function useFollowing<List extends HTMLElement>(current: unknown, jumps: number) {
  const list = useRef<List>(null);
  const [leftAt, setLeftAt] = useState<number>();
  const isFollowing = leftAt !== jumps;
  const ownTop = useRef<number | undefined>(0);

  useLayoutEffect(() => {
    const element = list.current;
    const row = element?.querySelector<HTMLElement>("[aria-current=true]");
    if (!element || !row || !isFollowing) return;
    if (document.activeElement?.matches(".turn")) row.focus({ preventScroll: true });
    let frame = 0;
    const show = (framesLeft: number) => {
      const [box, { top, bottom, height }] = [element.getBoundingClientRect(), row.getBoundingClientRect()];
      const abovePx = Math.max(0, Math.min(ABOVE_SHARE * box.height, box.height - height));
      if (top < box.top || bottom > box.bottom) element.scrollTop += top - box.top - abovePx;
      ownTop.current = framesLeft > 0 ? undefined : element.scrollTop;
      if (framesLeft > 0) frame = requestAnimationFrame(() => show(framesLeft - 1));
    };
    show(SETTLING_FRAMES);
    return () => {
      cancelAnimationFrame(frame);
      ownTop.current = element.scrollTop;
    };
  }, [current, jumps, isFollowing]);

  return {
    list,
    isFollowing,
    resume: () => setLeftAt(undefined),
    onScroll: () =>
      ownTop.current !== undefined && Math.abs((list.current?.scrollTop ?? 0) - ownTop.current) > 1 && setLeftAt(jumps),
  };
}
