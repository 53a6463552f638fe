import { useLayoutEffect, useState } from "preact/hooks";

/** What the address's fragment holds: what is open, and the filters of a list. */
export type Route = Partial<Record<string, string>>;

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).flatMap(([key, value]) => (value ? [[key, value]] : [])))}`;
}

/** The route, and a way to change it that leaves no entry in the history. */
export function useRoute(): [Route, (route: Route) => void] {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const replace = (next: Route) => {
    history.replaceState(null, "", hrefOf(next));
    setRoute(next);
  };
  return [route, replace];
}
