// What the gate and the comparison have in common.
import type { ComponentChildren } from "preact";
import type { Mark } from "../views/phrases.ts";
import { Icon, Tag } from "./parts.tsx";

interface BannerProps {
  title: string;
  mark: Mark;
  label: string;
  headline: string;
  note: string;
  children: ComponentChildren;
}

export function Banner({ title, mark, label, headline, note, children }: BannerProps) {
  return (
    <section class="card decision" aria-label={title}>
      <div class={`banner ${mark}`}>
        <p class="verdict">
          <Icon mark={mark} /> {label}
        </p>
        <h2>{headline}</h2>
        <p class="quiet">{note}</p>
      </div>
      {children}
    </section>
  );
}

interface ReasonProps {
  mark: Mark;
  critical: boolean;
  title: string;
  where: string;
  detail: string;
  href?: string;
  /** Further links. */
  children?: ComponentChildren;
}

export function Reason({ mark, critical, title, where, detail, href, children }: ReasonProps) {
  return (
    <article class="cause">
      <Icon mark={mark} />
      <div>
        <h3>
          {title} {critical && <Tag tone="critical">critical</Tag>}
        </h3>
        {where && <p>{where}</p>}
        <p class="quiet">{detail}</p>
      </div>
      {(href || children) && (
        <div class="links">
          {href && (
            <a class="listen" href={href}>
              Open the call →
            </a>
          )}
          {children}
        </div>
      )}
    </article>
  );
}
