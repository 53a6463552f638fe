import type { CallPageView, Partner } from "../../../views/call-page.ts";
import { replayPath, runPath } from "../../../views/desk-paths.ts";
import { dateTime } from "../../../views/phrases.ts";
import { Icon } from "../../parts.tsx";
import { useKeys } from "../../use-keys.ts";
import { hrefOf, type Route } from "../../use-route.ts";

/** The calls that can stand beside this one. */
export function Partners({ partners, route }: { partners: Partner[]; route: Route }) {
  const beside = (id: string) => hrefOf({ ...route, beside: id });
  const next = partners[partners.findIndex(({ id }) => id === route.beside) + 1] ?? partners[0];
  useKeys({ b: next && (() => location.assign(beside(next.id))) });
  return (
    <form
      class="partners end"
      aria-label="Side by side"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = String(new FormData(event.currentTarget).get("call")).trim();
        // A pasted link to a call, on the desk or in a report, does as well as its id.
        location.assign(beside(typed.match(/(?:\/calls\/|#call=)([^#&?/]+)/)?.[1] ?? typed));
        event.currentTarget.querySelector("input")?.blur();
      }}
    >
      <span class="quiet">Side by side with</span>
      {partners.map(({ id, name, status }) => (
        <a key={name} href={beside(id)} aria-current={id === route.beside}>
          <Icon mark={status} /> {name}
        </a>
      ))}
      <input name="call" required aria-label="The id of another call" placeholder="any call's id" />
    </form>
  );
}

/** The page that lists a run's calls. */
export function homeOf({ id, origin }: CallPageView["run"]) {
  if (origin === "imported") return { name: "Real calls", href: "/real-calls" };
  return origin ? { name: "Replay", href: replayPath(id) } : { name: "Run", href: runPath(id) };
}

export function RunLink({ run }: { run: CallPageView["run"] }) {
  const { name, href } = homeOf(run);
  return (
    <a href={href} title={run.id}>
      {run.origin === "imported" ? "Imported" : `${name} of`} {dateTime(run.startedAt)}
    </a>
  );
}
