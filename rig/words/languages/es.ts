import { type Table, terms } from "./table.ts";

export const ES: Table = {
  negations: terms(`no, nunca, jamás, nada, nadie, ningún, ninguno, ninguna, ni, tampoco, sin, imposible, pendiente de,
    falta`),
  conditions: terms(`si, cuando, en cuanto, una vez que, hasta que, en caso de, a menos que, siempre que, antes de,
    después de que, quizá, quizás, tal vez, puede que, es posible que, debería, habría`),
  harmless: terms(`no se preocupe, no te preocupes, no hay problema, sin problema, de nada, no hay de qué, cómo no,
    no dude en, no dudes en`),
  contrasts: terms("pero, sino, porque, sin embargo, aunque"),
  questions:
    terms(`qué, cuál, cuáles, quién, dónde, adónde, cómo, cuánto, cuántos, cuántas, puede, puedes, puedo, podría,
    podrías, desea, quiere, quieres, necesita, necesitas, algo más, me dice, me da, me indica`),
  requests: terms(`dígame, dime, indíqueme, indique, deme, facilíteme, introduzca, marque, pulse, repita, deletree,
    confirme, necesito su, necesito tu`),
  holding: terms(`un momento, un momentito, un segundo, un instante, un minuto, espere, espera, deme un momento,
    dame un momento, deme un segundo, permítame, déjeme, déjame, no cuelgue, estoy comprobando,
    estoy buscando, estoy consultando, estoy revisando, lo compruebo, lo reviso, voy a comprobar,
    voy a comprobarlo, voy a revisar, voy a consultar, voy a buscar, mientras`),
  fillers: terms(`vale, de acuerdo, claro, por supuesto, perfecto, muy bien, bien, bueno, entendido, gracias,
    muchas gracias, por favor, solo, ahora, ahora mismo, pues, ok`),
  goodbyes: terms(`adiós, hasta luego, hasta pronto, hasta la próxima, hasta mañana, chao, chau, que tenga un buen,
    que tengas un buen, que tenga buen, que tenga un excelente, que tenga una buena, que le vaya bien,
    cuídese`),
  repeats: terms(`repetir, repetirlo, repita, no le he entendido, no te he entendido, no he entendido, no entendí,
    no le entendí, no le entiendo, no entiendo, cómo dice`),
  stillThere:
    terms(`sigue ahí, sigues ahí, está ahí, estás ahí, hay alguien, me oye, me escucha, no le oigo, no le escucho,
    sigue en línea`),
  confirming: terms("correcto, correcta, verdad, es así, cierto, ha dicho, dijo, está bien"),
  digits: terms("cero, uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve"),
  caller: {
    hello: "¿Hola?",
    stillThere: "¿Hola? ¿Sigue ahí?",
    pardon: "Perdone, ¿puede repetirlo?",
    yes: "Sí, es correcto.",
    correction: "No, es {fact}.",
    aside: "Déjalo en la mesa, por favor.",
    voicemail: "Hola, ahora no podemos atenderle. Deje su mensaje después de la señal.",
    frustrated: ["Esto es muy molesto.", "De verdad, qué fastidio."],
    confused: ["A ver, déjeme pensar.", "Todo esto me resulta nuevo."],
    hurried: ["Tengo prisa.", "Rápido, por favor."],
  },
  numbers: {
    values: `diez=10 once=11 doce=12 trece=13 catorce=14 quince=15 dieciséis=16 diecisiete=17 dieciocho=18
    diecinueve=19 veinte=20 veintiuno=21 veintiún=21 veintiuna=21 veintidós=22 veintitrés=23 veinticuatro=24
    veinticinco=25 veintiséis=26 veintisiete=27 veintiocho=28 veintinueve=29 treinta=30 cuarenta=40
    cincuenta=50 sesenta=60 setenta=70 ochenta=80 noventa=90 cien=100 ciento=100 doscientos=200
    doscientas=200 trescientos=300 trescientas=300 cuatrocientos=400 cuatrocientas=400 quinientos=500
    quinientas=500 seiscientos=600 seiscientas=600 setecientos=700 setecientas=700 ochocientos=800
    ochocientas=800 novecientos=900 novecientas=900 mil=1000 millón=1000000 millones=1000000`,
    joiner: "y",
    articles: ["un", "una"],
  },
};
