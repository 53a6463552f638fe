import { type Table, terms } from "./table.ts";

export const DE: Table = {
  negations: terms(`nicht, nie, niemals, nichts, niemand, kein, keine, keinen, keinem, keiner, keines, keinerlei, weder,
    ohne, unmöglich`),
  conditions:
    terms(`wenn, falls, ob, sobald, sofern, bevor, nachdem, vielleicht, möglicherweise, eventuell, sollte, müsste,
    wäre, hätte`),
  harmless: terms("kein Problem, keine Sorge, keine Ursache, nichts zu danken"),
  contrasts: terms("aber, sondern, weil, denn"),
  questions: terms(`was, wie, welche, welcher, welches, welchen, wer, wo, wohin, womit, wobei, kann ich, darf ich,
    können Sie, könnten Sie, möchten Sie, brauchen Sie, noch etwas`),
  requests: terms(`nennen Sie, sagen Sie, geben Sie, drücken Sie, wiederholen Sie, buchstabieren Sie, bestätigen Sie,
    ich brauche Ihre, ich benötige Ihre`),
  holding: terms(`Moment, einen Moment, einen kleinen Moment, Augenblick, einen Augenblick, eine Sekunde, warten Sie,
    bleiben Sie dran, ich prüfe, ich überprüfe, ich schaue, ich sehe nach, ich suche, lassen Sie mich,
    während ich`),
  fillers:
    terms(`okay, ok, gut, sehr gut, gerne, gern, natürlich, alles klar, in Ordnung, verstanden, danke, vielen Dank,
    bitte, nur, also`),
  goodbyes: terms(`auf Wiederhören, auf Wiedersehen, Wiederhören, tschüss, bis bald, schönen Tag, schönen Abend,
    schönes Wochenende, gute Nacht`),
  repeats: terms("wiederholen, nicht verstanden, nicht ganz verstanden, wie bitte, noch einmal sagen"),
  stillThere: terms("noch da, noch dran, hören Sie mich, Sie nicht hören, höre Sie nicht, ist da jemand"),
  confirming: terms("richtig, korrekt, stimmt, sagten Sie"),
  digits: terms("null, eins, zwei, drei, vier, fünf, sechs, sieben, acht, neun"),
  caller: {
    hello: "Hallo?",
    stillThere: "Hallo? Sind Sie noch da?",
    pardon: "Entschuldigung, können Sie das wiederholen?",
    yes: "Ja, das stimmt.",
    correction: "Nein, richtig ist {fact}.",
    aside: "Stell es bitte auf den Tisch.",
    voicemail: "Hallo, wir sind gerade nicht erreichbar. Bitte sprechen Sie nach dem Ton.",
    frustrated: ["Das ist wirklich ärgerlich.", "Ehrlich, so umständlich."],
    confused: ["Also, mal überlegen.", "Das ist alles neu für mich."],
    hurried: ["Ich habe es eilig.", "Schnell, bitte."],
  },
  numbers: {
    values: `zwo=2 zehn=10 elf=11 zwölf=12 dreizehn=13 vierzehn=14 fünfzehn=15 sechzehn=16 siebzehn=17 achtzehn=18
    neunzehn=19 zwanzig=20 dreißig=30 vierzig=40 fünfzig=50 sechzig=60 siebzig=70 achtzig=80 neunzig=90
    hundert=100 tausend=1000 Million=1000000 Millionen=1000000`,
    joiner: "und",
    articles: ["ein", "eine"],
    compounds: true,
    unitsFirst: true,
  },
};
