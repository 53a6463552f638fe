import type { ComponentChildren } from "preact";
import { type Mark, markName } from "../views/phrases.ts";

const SHAPES: Record<Mark, string> = {
  passed: "M4.6 8.3 7 10.7l4.4-5",
  failed: "m5.3 5.3 5.4 5.4m0-5.4-5.4 5.4",
  inconclusive: "M6 6.1c.2-2.3 4-2.3 4 0C10 7.6 8 7.5 8 9.2m0 2.5v.1",
  error: "M8 4.3v4.4m0 2.9v.1",
  "never-run": "",
  "not-applicable": "M5 8h6",
  unchecked: "M8 8v.1",
};

/** A verdict as a shape, a colour and a name. */
export function Icon({ mark }: { mark: Mark }) {
  return (
    <svg class={`icon ${mark}`} viewBox="0 0 16 16" role="img">
      <title>{markName(mark)}</title>
      <circle cx="8" cy="8" r="7.3" />
      <path d={SHAPES[mark]} />
    </svg>
  );
}

export function Tag({ tone = "", children }: { tone?: string; children: ComponentChildren }) {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Card({ title, note, children }: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span class="quiet">{note}</span>}
      </header>
      {children}
    </section>
  );
}

/** For a table that may be wider than the window. The keyboard can scroll it. */
export function Scroll({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus.
    <div class="scroll" tabIndex={0}>
      {children}
    </div>
  );
}

export function SearchBox(props: { label: string; hint: string; text?: string; onType(text: string): void }) {
  const { label, hint, text = "", onType } = props;
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={text}
      onInput={(event) => onType(event.currentTarget.value)}
    />
  );
}

export function Address({ address, local }: { address: string; local: boolean }) {
  return (
    <>
      <code>{address}</code> {local && <Tag>LOCAL</Tag>}
    </>
  );
}

export function Brand({ href }: { href: string }) {
  return (
    <a class="brand" href={href}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d="M2 8v4M6 5v10M10 2v16M14 6v8M18 9v2" />
      </svg>
      Sidetone
    </a>
  );
}
