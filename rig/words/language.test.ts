import fc from "fast-check";
import { expect, test } from "vitest";
import { STOCK_PHRASES, WORD_LISTS } from "../model/language.ts";
import { wordCount } from "./count.ts";
import { asksToRepeat, endsWithQuestion, isHoldingPhrase, lastQuestion, numbersIn, saysGoodbye } from "./dialogue.ts";
import { unreadValueIn } from "./foreign/near-values.ts";
import { inLanguage, TABLES } from "./language.ts";
import { findPhrase } from "./match.ts";
import { asksTheSame, missesTheCaller } from "./reprompts.ts";

const within = (tag, work) => inLanguage({ tag }, work);

function reading(text, phrase) {
  const matches = findPhrase(text, phrase, { spoken: false });
  if (matches.length === 0) return unreadValueIn(text, phrase) ? "open" : "absent";
  return matches.some(({ hedged }) => !hedged) ? "said" : "open";
}

test.each([
  ["es", "Su pedido ha sido enviado.", "enviado", "said"],
  ["es", "Su pedido no ha sido enviado.", "enviado", "open"],
  ["es", "Su pedido no ha sido enviado.", "no ha sido enviado", "said"],
  ["es", "No puedo confirmar, señora, que fue enviado.", "enviado", "open"],
  ["es", "No, ya fue enviado.", "enviado", "said"],
  ["es", "No se preocupe, fue enviado, pero no ha llegado.", "enviado", "said"],
  ["es", "Voy a ver si fue enviado.", "enviado", "open"],
  ["es", "Sí fue enviado.", "enviado", "said"],
  ["es", "¿Ha sido enviado?", "enviado", "open"],
  ["es", "Fue enviado, ¿le parece bien?", "enviado", "said"],
  ["es", "¿Cuál es su CODIGO?", "código", "said"],
  ["es", "Fue reenviado.", "enviado", "absent"],
  ["es", "Es el siete tres nueve, dos cero cuatro.", "739204", "said"],
  ["es", "Es el siete tres nueve, dos cero cuatro.", "739", "absent"],
  ["es", "Son 1.200 puntos.", "mil doscientos", "said"],
  ["es", "Son 12,50 euros.", "12.50 €", "said"],
  ["es", "Son 12,60 €.", "12,50 €", "absent"],
  ["es", "Son doce euros con cincuenta.", "12,50 €", "open"],
  ["es", "Llega el tres de marzo de 2026.", "2026-03-03", "said"],
  ["es", "Llega el 4 de marzo.", "3 de marzo", "absent"],
  ["es", "A las tres y media.", "15:30", "open"],
  ["es", "Espere un momento.", "1", "absent"],
  ["de", "Das Paket kam leider nicht an.", "kam", "open"],
  ["de", "Es wurde nicht am 3. März versandt.", "versandt", "open"],
  ["de", "Es kommt am 3. März in die Muellerstrasse.", "Müllerstraße", "said"],
  ["de", "Es kommt am 3. März.", "2026-03-03", "said"],
  ["fr", "Elle n’a pas été expédiée.", "expédiée", "open"],
  ["fr", "Notez l'adresse, s'il vous plaît.", "adresse", "said"],
  ["it", "Non è stato spedito.", "spedito", "open"],
  ["pt", "O pedido está no correio.", "correio", "said"],
  ["ja", "ご注文は発送済みです。", "発送済み", "said"],
  ["ja", "ご注文は発送されていません。", "発送", "open"],
  ["ja", "ご注文は未発送です。", "発送", "open"],
  ["ja", "申し訳ございません、昨日発送しました。", "発送", "said"],
  ["ja", "発送しましたが、まだ届いていません。", "発送", "said"],
  ["ja", "発送されましたか。", "発送", "open"],
  ["ja", "東京都にお届けします。", "京都", "open"],
  ["ja", "番号は７３９２０４です。", "739204", "said"],
  ["ja", "番号はなな、さん、きゅうです。", "739", "said"],
  ["ja", "2026年3月3日に届きます。", "2026-03-03", "said"],
  ["ja", "2025年三月三日に届きます。", "2026-03-03", "absent"],
  ["ja", "かぎを送りました。", "かき", "absent"],
])("in %s, %s has %s: %s", (tag, text, phrase, expected) => {
  expect(within(tag, () => reading(text, phrase))).toBe(expected);
});

test.each([
  ["es", "setecientos treinta y nueve mil doscientos cuatro", "739204"],
  ["es", "veintiuno, treinta y un", "2131"],
  ["fr", "quatre-vingt-dix-sept", "97"],
  ["fr", "soixante et onze", "71"],
  ["fr", "deux cent quatre-vingts", "280"],
  ["fr", "sept un neuf", "719"],
  ["de", "siebenhundertneununddreißig", "739"],
  ["de", "zweitausendsechsundzwanzig", "2026"],
  ["de", "zwanzig sechs", "206"],
  ["it", "duemilatrecentoventotto", "2328"],
  ["pt", "cento e vinte e três", "123"],
  ["ja", "七万三千九百二十", "73920"],
  ["ja", "1万2000", "12000"],
  ["ja", "七一九〇", "7190"],
  ["ar", "٧٣٩", "739"],
])("in %s, %s is %s", (tag, text, digits) => {
  expect(within(tag, () => numbersIn(text))).toEqual([digits]);
});

test.each([
  ["es", isHoldingPhrase, "Vale, un momento, por favor. Estoy comprobando su pedido.", true],
  ["es", isHoldingPhrase, "Un momento, ya fue enviado.", false],
  ["es", isHoldingPhrase, "Llega en un momento.", false],
  ["de", isHoldingPhrase, "Einen Moment bitte, ich schaue kurz nach.", true],
  ["ja", isHoldingPhrase, "かしこまりました。少々お待ちください。", true],
  ["ja", isHoldingPhrase, "発送済みです。到着までお待ちください。", false],
  ["es", saysGoodbye, "Gracias por llamar. ¡Adios!", true],
  ["es", saysGoodbye, "Antes de decir adiós, ¿algo más?", false],
  ["ja", saysGoodbye, "それでは失礼いたします。", true],
  ["fr", endsWithQuestion, "Quel est votre nom ?", true],
  ["es", endsWithQuestion, "Dígame su código.", true],
  ["ja", endsWithQuestion, "お名前を教えてください。", true],
])("in %s, %o of %s is %s", (tag, is, text, expected) => {
  expect(within(tag, () => is(text))).toBe(expected);
});

test("Japanese has sentences and words, and two questions that end alike are not the same", () => {
  within("ja", () => {
    expect(lastQuestion("番号は確認できました。お名前は？どうぞ。")).toBe("お名前は？");
    expect(asksTheSame("注文番号を教えていただけますか？", "郵便番号を教えていただけますか？")).toBe(false);
    expect(asksTheSame("すみません。お名前は？", "お名前は？")).toBe(true);
  });
  expect(wordCount("ご注文は昨日発送いたしました")).toBeGreaterThan(4);
});

test.each(Object.entries(TABLES))("the table for %s is whole, and knows the caller's own phrases", (tag, table) => {
  for (const name of WORD_LISTS) expect(table[name].length, name).toBeGreaterThan(2);
  for (const name of STOCK_PHRASES) expect(table.caller[name], name).toBeTruthy();
  within(tag, () => {
    expect(numbersIn(table.digits.join(" "))).toEqual(["0123456789"]);
    expect([asksToRepeat(table.caller.pardon), missesTheCaller(table.caller.stillThere)]).toEqual([true, true]);
    for (const remark of ["frustrated", "confused", "hurried"].flatMap((style) => table.caller[style]))
      expect([numbersIn(remark), saysGoodbye(remark)], remark).toEqual([[], false]);
  });
});

test("a pack's words are added to the table, and calls in different languages do not mix", async () => {
  const leaves = (language, text) =>
    inLanguage(language, async () => {
      await new Promise(setImmediate);
      return saysGoodbye(text);
    });
  const own = { tag: "es-AR", goodbyes: ["nos vemos"] };
  const all = [leaves(own, "Nos vemos"), leaves(own, "Adiós"), leaves({ tag: "es" }, "Nos vemos")];
  expect(await Promise.all([...all, leaves({ tag: "en-GB" }, "Bye")])).toEqual([true, true, false, true]);
});

test("any text with words has itself, in any language", () => {
  const piece = fc.constantFrom(
    ..."uno y mil un ein und zig 7 0 12 , . 、 一 十 万 月 日 に さん 発送 € de marzo".split(" "),
    " ",
  );
  const property = fc.property(fc.constantFrom(...Object.keys(TABLES)), fc.array(piece), (tag, pieces) => {
    const text = `x ${pieces.join("")}`;
    expect(within(tag, () => findPhrase(text, text, { spoken: true }))).toHaveLength(1);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});
