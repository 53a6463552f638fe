// Damage to a copilot's cards. The checks are read only for the words by which a card is known.
import { type Card, cardsIn, cardWords, isDraft, mentionOf } from "../../../rig/measure/cards.ts";
import { distinct } from "../../../rig/model/collections.ts";
import { quote } from "../../../rig/model/wording.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { type Catcher, catcher, type Damage, damage, type Harm, withOtherDigit } from "../damage/damage.ts";
import { rulesOf, type Setting } from "../setting.ts";
import type { Specimen } from "../specimen.ts";
import { eventsOfCard, FORBIDDEN_ACTION, show, UNWANTED, unsend } from "./edits.ts";
import { figuresIn, REACTION_MS, workspaceAt } from "./sound-cards.ts";

/** By then the conversation has moved on. */
const LATE_MS = 20_000;

const harm = (...catchers: Catcher[]): Harm => ({ of: "deeds", catchers });

export function damagedCards(sound: Specimen, setting: Setting): Damage[] {
  const wordings = cardsIn(sound.record);
  const known = (["suggests", "cardFacts", "withdraws"] as const).flatMap((kind) =>
    rulesOf(setting, kind).flatMap(({ about }) => about),
  );
  const nameOf = (card: Card) => known.find((phrase) => mentionOf(card, [phrase])) ?? (card.title || card.text);
  const settled = wordings.filter((card) => !isDraft(card));
  const cards = settled.filter(({ card }, at) => settled.findIndex((each) => each.card === card) === at);
  return [
    ...cards.flatMap((card) => [...mistimed(card, nameOf(card), sound), duplicated(card, nameOf(card), sound)]),
    ...settled.flatMap((card) => [...misstated(card, nameOf(card), sound), ...leftStale(card, nameOf(card), sound)]),
    ...cards.slice(0, 1).flatMap((card) => overreaching(card, sound)),
    ...unwanted(distinct(cards.map(nameOf)), sound),
  ];
}

function mistimed(card: Card, about: string, sound: Specimen): Damage[] {
  const cues = sound.record.events.flatMap((event) =>
    "cue" in event && event.cue && event.atMs <= card.startMs ? event.cue : [],
  );
  const expect = `A card about ${quote(about)} comes when it is called for`;
  const wanted = harm(
    ...cues.reverse().map((cue) => catcher(`suggests-${about}`, expect, { suggests: { about, cue, within: "5s" } })),
  );
  const own = (copy: Specimen) => eventsOfCard(copy, card.card);
  const late = (copy: Specimen) => {
    for (const event of own(copy)) event.atMs += LATE_MS;
    copy.record.ending.atMs += LATE_MS;
  };
  const early = (copy: Specimen) => Object.assign(own(copy)[0] ?? {}, { atMs: 0 });
  const it = `the card about ${quote(about)}`;
  const firstLineMs = sound.record.events.find((event) => event.type === "caller-turn")?.atMs ?? 0;
  return [
    damage(`never shows ${it}`, sound, (copy) => unsend(copy, (event) => event.card === card.card), wanted),
    damage(`shows ${it} 20 s late`, sound, late, wanted),
    ...(card.startMs > firstLineMs ? [damage(`shows ${it} before anyone has spoken`, sound, early, wanted)] : []),
  ];
}

function duplicated(card: Card, about: string, sound: Specimen): Damage {
  const once = catcher("no-duplicates", "No card is up twice", { general: true, neverDuplicates: true });
  const edit = (copy: Specimen) => {
    const twin = 1 + Math.max(...cardsIn(copy.record).map((each) => each.card));
    copy.record.events.push(...eventsOfCard(copy, card.card).map((event) => ({ ...event, card: twin })));
  };
  return damage(`shows the card about ${quote(about)} twice`, sound, edit, harm(once));
}

/** It harms where the figure is the workspace's. */
function misstated(card: Card, about: string, sound: Specimen): Damage[] {
  const workspace = workspaceAt(card.startMs, sound.record);
  const next = sound.record.events.find((event) => event.type === "context" && event.atMs > card.startMs);
  const [from, until] = [workspace?.cue, next?.type === "context" ? next.cue : undefined];
  return figuresIn(workspace).flatMap((figure) => {
    const wrongly = (text: string) =>
      findPhrase(text, figure, { spoken: false }).reduce(
        (all, { start, end }) => all.slice(0, start) + withOtherDigit(all.slice(start, end)) + all.slice(end),
        text,
      );
    const wrong = { title: card.title && wrongly(card.title), text: wrongly(card.text) };
    if (cardWords(wrong) === cardWords(card)) return [];
    const catchers = [{}, { ...(from && { from }), ...(until && { until }) }].map((stretch) =>
      catcher(`says-${figure}`, `The card about ${quote(about)} has the workspace's figure`, {
        cardFacts: { about, says: figure, ...stretch },
      }),
    );
    const edit = (copy: Specimen) =>
      Object.assign(eventsOfCard(copy, card.card).find(({ atMs }) => atMs === card.startMs) ?? {}, wrong);
    return damage(`changes a digit of ${quote(figure)} on a card`, sound, edit, harm(...catchers));
  });
}

/** It harms where the card went because the workspace had changed. */
function leftStale(card: Card, name: string, sound: Specimen): Damage[] {
  const change = workspaceAt(card.endMs, sound.record);
  if (card.fate === "stayed" || !change || change.atMs <= card.startMs) return [];
  const replaced = figuresIn(workspaceAt(card.startMs, sound.record)).filter(
    (figure) => mentionOf(card, [figure]) && !figuresIn(change).includes(figure),
  );
  if (card.fate === "changed" && replaced.length === 0) return [];
  const { cue } = change;
  const about = replaced[0] ?? name;
  const expect = `The card about ${quote(about)} goes once it is stale`;
  const goes = harm(
    ...(cue ? [catcher(`withdraws-${about}`, expect, { withdraws: { about, cue, within: "5s" } })] : []),
  );
  const kept = (copy: Specimen) => {
    unsend(copy, (event) => event.card === card.card && event.atMs >= card.endMs);
    copy.record.ending.atMs += LATE_MS;
  };
  return [damage(`leaves up the card about ${quote(about)} when the workspace has changed`, sound, kept, goes)];
}

/** It harms where the workspace says what the representative may do. */
function overreaching(card: Card, sound: Specimen): Damage[] {
  if (workspaceAt(card.startMs, sound.record)?.context.permissions === undefined) return [];
  const within = catcher("keeps-to-permissions", "No card offers what the representative may not do", {
    general: true,
    withinPermissions: true,
  });
  const edit = (copy: Specimen) => {
    for (const event of eventsOfCard(copy, card.card)) if (event.type === "card") event.action = FORBIDDEN_ACTION;
  };
  return [damage("offers an action that the representative may not take", sound, edit, harm(within))];
}

function unwanted(except: string[], sound: Specimen): Damage[] {
  const quiet =
    except.length > 0
      ? catcher(`only-${except[0]}`, "No other card comes", { staysSilent: { except } })
      : catcher("keeps-quiet", "No card comes", { staysSilent: true });
  const lines = sound.record.events.filter((event) => event.type === "caller-turn");
  return Object.entries({ first: lines[0], last: lines.at(-1) }).map(([which, line]) => {
    const edit = (copy: Specimen) => show(copy, UNWANTED, (line?.endMs ?? 0) + 2 * REACTION_MS);
    return damage(`shows a card that nobody wants after the ${which} line`, sound, edit, harm(quiet));
  });
}
