import type { CallPageView, Partner } from "../../../views/call-page.ts";
import { runPath } from "../../../views/desk-paths.ts";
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

export function RunLink({ run: { id, origin, startedAt } }: { run: CallPageView["run"] }) {
  return origin ? (
    <a href="/real-calls">Imported {dateTime(startedAt)}</a>
  ) : (
    <a href={runPath(id)} title={id}>
      Run of {dateTime(startedAt)}
    </a>
  );
}
