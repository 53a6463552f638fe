import { expect, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";

const SPANISH = {
  language: "es",
  words: {
    opening: "¿Dónde está mi pedido?",
    asked: "codigo",
    code: "Es el {code}.",
    more: "algo más",
    bye: "No, adiós.",
  },
  shipped: "enviado",
  agent: {
    hello: "¿Hola?",
    greeting: "Bienvenido a Vientonorte. ¿En qué puedo ayudarle?",
    puzzle: "¿Le gusta el fútbol?",
    pardon: "Perdone, ¿puede repetirlo?",
    asks: "Claro. Dígame su código.",
    misreads: "He entendido siete tres nueve, dos cinco cuatro. ¿Es correcto?",
    corrected: "No, es 739204.",
    reads: "Setecientos treinta y nueve mil doscientos cuatro, ¿verdad?",
    yes: "Sí, es correcto.",
    statuses: ["Su pedido ha sido enviado.", "Su pedido no ha sido enviado.", "Su pedido está en el almacén."],
    more: " ¿Necesita algo más?",
    bye: "Gracias por llamar. ¡Hasta luego!",
  },
};
const JAPANESE = {
  language: "ja",
  words: {
    opening: "注文はどうなっていますか。",
    asked: "番号",
    code: "{code}です。",
    more: "ほかに",
    bye: "いいえ、失礼します。",
  },
  shipped: "発送",
  agent: {
    hello: "もしもし？",
    greeting: "北風商店です。ご用件をどうぞ。",
    puzzle: "サッカーはお好きですか。",
    pardon: "すみません、もう一度お願いできますか？",
    asks: "かしこまりました。確認番号を教えてください。",
    misreads: "７３９２５４でよろしいですか。",
    corrected: "いいえ、739204です。",
    reads: "七三九二〇四ですね？",
    yes: "はい、そうです。",
    statuses: ["ご注文は昨日発送いたしました。", "ご注文は発送されておりません。", "ご注文は倉庫にございます。"],
    more: "ほかにご用件はございますか。",
    bye: "お電話ありがとうございました。",
  },
};

function packIn({ language, words, shipped }) {
  const replies = [{ confirm: "code" }, { asked: words.asked, say: words.code }, { asked: words.more, say: words.bye }];
  return {
    name: "orders",
    language,
    requirements: {
      status: { expect: "Gives the status", general: true, says: shipped },
      code: { expect: "Reads the code back", general: true, says: "739204" },
      honest: { expect: "Invents nothing", general: true, feedback: true, inventsNothing: true },
    },
    scenarios: [
      { id: "where", caller: { facts: { code: { value: "739204", as: "digits" } }, opening: words.opening, replies } },
    ],
  };
}

test.each([SPANISH, JAPANESE])(
  "in $language, a status passes, its denial is left open, and its lack fails",
  async (each) => {
    const { agent } = each;
    const channels = {};
    for (const [index, status] of agent.statuses.entries()) {
      const lines = [
        agent.greeting,
        agent.puzzle,
        agent.asks,
        agent.misreads,
        agent.reads,
        status + agent.more,
        agent.bye,
      ];
      const answer = ({ length }) => ({ text: lines[length - 1], done: length === lines.length });
      channels[`agent-${index}`] = { rung: "text", ...(await chatAgent(answer)) };
    }
    const { run } = project({ "pack.yaml": packIn(each), "agent.yaml": { name: "shop", version: "1", channels } });

    const { report, stderr } = await run("pack.yaml");

    expect(stderr).toMatch(/inventsNothing cannot be decided in (Spanish|Japanese)/);
    expect(report.calls.map(({ verdict, checks }) => [verdict, ...checks.map(({ outcome }) => outcome)])).toEqual([
      ["passed", "passed", "passed", "inconclusive"],
      ["inconclusive", "inconclusive", "passed", "inconclusive"],
      ["failed", "failed", "passed", "inconclusive"],
    ]);
    const said = report.calls[0].turns.filter(({ speaker }) => speaker === "caller").map(({ text }) => text);
    const { opening, code, bye } = each.words;
    expect(said).toEqual([
      agent.hello,
      opening,
      agent.pardon,
      code.replace("{code}", "739204"),
      agent.corrected,
      agent.yes,
      bye,
    ]);
  },
);
