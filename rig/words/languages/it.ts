import { type Table, terms } from "./table.ts";

export const IT: Table = {
  negations: terms(`non, no, mai, niente, nulla, nessun, nessuno, nessuna, né, neanche, nemmeno, senza, impossibile,
    in attesa di`),
  conditions:
    terms(`se, quando, non appena, una volta, qualora, nel caso, a meno che, prima di, forse, dovrebbe, potrebbe,
    sarebbe`),
  harmless: terms("non si preoccupi, non ti preoccupare, nessun problema, non c'è problema, di niente, non esiti"),
  contrasts: terms("ma, però, perché, tuttavia"),
  questions: terms(`che, cosa, qual, quale, quali, chi, dove, come, quanto, quanti, posso, può, puoi, desidera, vuole,
    ha bisogno, altro`),
  requests: terms("mi dica, dimmi, mi dia, indichi, inserisca, digiti, prema, ripeta, confermi, ho bisogno del suo"),
  holding: terms(`un momento, un attimo, un istante, un secondo, attenda, aspetti, resti in linea, controllo, verifico,
    sto controllando, sto verificando, sto cercando, mi lasci, mentre`),
  fillers:
    terms(`va bene, bene, certo, certamente, perfetto, d'accordo, capito, grazie, per favore, prego, solo, allora,
    ok`),
  goodbyes: terms("arrivederci, arrivederla, a presto, a risentirci, buona giornata, buona serata, buonanotte"),
  repeats: terms("ripetere, ripeta, non ho capito, non ho sentito"),
  stillThere: terms("ancora lì, ancora in linea, mi sente, non la sento, c'è qualcuno"),
  confirming: terms("corretto, giusto, esatto, ha detto"),
  digits: terms("zero, uno, due, tre, quattro, cinque, sei, sette, otto, nove"),
  caller: {
    hello: "Pronto?",
    stillThere: "Pronto? È ancora lì?",
    pardon: "Scusi, può ripetere?",
    yes: "Sì, è corretto.",
    correction: "No, è {fact}.",
    aside: "Mettilo sul tavolo, per favore.",
    voicemail: "Salve, non possiamo rispondere. Lasciate un messaggio dopo il segnale.",
    frustrated: ["È davvero fastidioso.", "Sinceramente, che seccatura."],
    confused: ["Vediamo, ci penso.", "È tutto nuovo per me."],
    hurried: ["Ho fretta.", "Veloce, per favore."],
  },
  numbers: {
    values: `dieci=10 undici=11 dodici=12 tredici=13 quattordici=14 quindici=15 sedici=16 diciassette=17 diciotto=18
    diciannove=19 venti=20 vent=20 trenta=30 trent=30 quaranta=40 quarant=40 cinquanta=50 cinquant=50
    sessanta=60 sessant=60 settanta=70 settant=70 ottanta=80 ottant=80 novanta=90 novant=90 cento=100
    cent=100 mille=1000 mila=1000 milione=1000000 milioni=1000000`,
    articles: ["un", "una"],
    compounds: true,
  },
};
