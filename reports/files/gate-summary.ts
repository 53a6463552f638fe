import { printable, shorten } from "../terminal/screen.ts";
import { addressOf, type GateView } from "../views/gate.ts";
import { SYMBOLS } from "../views/phrases.ts";

const MAX_ITEMS = 3;
const MAX_TEXT_CHARS = 400;

/** Slack's three escapes. A space of no width keeps a chat from making a mention, link or emoji of the rest. */
function inert(text: string): string {
  return shorten(printable(text), MAX_TEXT_CHARS)
    .replace(/[@#]|:(?=\S)|\.(?=\p{L})|(?<=\d\.\d{1,3})\.(?=\d{1,3}\.\d)|\](?=\()/gu, "$&\u200b")
    .replace(/[*_~`]/g, "\u200b$&\u200b")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** What the webhook is sent. Slack shows `text`, and the rest is for scripts. */
export function gateSummary(view: GateView, exitCode: number, link?: string) {
  const linked = (words: string, url: string) => `<${url.replaceAll("&", "&amp;").replaceAll("|", "%7C")}|${words}>`;
  const reasons = view.reasons.slice(0, MAX_ITEMS).flatMap(({ mark, critical, title, where, detail, href, callId }) => {
    const url = href && addressOf(href, link);
    return [
      `${SYMBOLS[mark]} ${critical ? "CRITICAL " : ""}${inert(title)}. ${inert(`${where} ${detail}`.trim())}`,
      ...(href ? [`    ${url ? linked(`Listen to call ${callId}`, url) : `Listen: \`${href}\``}`] : []),
    ];
  });
  const more = view.reasons.length - MAX_ITEMS;
  const lines = [
    `*${SYMBOLS[view.mark]} ${view.label}*  ${inert(view.headline)}`,
    inert(view.subject),
    ...view.alerts.slice(0, MAX_ITEMS).map((alert) => `! ${inert(alert)}`),
    ...reasons,
    ...(more > 0 ? [`and ${more} more`] : []),
    ...(link ? [linked("Reports", addressOf(view.runs[0]?.page ?? "", link) ?? link)] : []),
  ];
  return {
    text: lines.join("\n"),
    unfurl_links: false,
    format: 1,
    verdict: view.verdict,
    exitCode,
    runIds: view.runs.flatMap(({ runId }) => runId ?? []),
  };
}
