import { type Table, terms } from "./table.ts";

export const FR: Table = {
  negations: terms("ne, n, pas, non, jamais, rien, aucun, aucune, ni, sans, impossible, en attente"),
  conditions: terms(`si, s'il, s'ils, quand, lorsque, lorsqu, dès que, dès qu, une fois, au cas où, à moins, avant de,
    avant que, peut-être, devrait, aurait`),
  harmless: terms(`s'il vous plaît, s'il te plaît, pas de problème, pas de souci, sans problème, de rien,
    ne vous inquiétez pas, n'hésitez pas, ne quittez pas`),
  contrasts: terms("mais, car, parce que, cependant"),
  questions: terms(`quel, quelle, quels, quelles, qui, où, comment, combien, quoi, puis-je, pouvez-vous, pourriez-vous,
    souhaitez-vous, voulez-vous, avez-vous besoin, autre chose`),
  requests: terms("veuillez, dites-moi, donnez-moi, indiquez, tapez, composez, répétez, épelez, j'ai besoin de votre"),
  holding: terms(`un instant, un moment, un petit instant, une seconde, une minute, patientez, veuillez patienter,
    merci de patienter, ne quittez pas, je vérifie, je regarde, je cherche, je vais vérifier, laissez-moi,
    pendant que`),
  fillers: terms(`d'accord, bien sûr, très bien, bien, parfait, entendu, merci, merci beaucoup, s'il vous plaît, alors,
    juste, ok`),
  goodbyes: terms(
    "au revoir, à bientôt, bonne journée, bonne soirée, bonne nuit, bonne fin de journée, excellente journée",
  ),
  repeats: terms("répéter, répétez, pas compris, pas bien compris, pas entendu, pas bien entendu"),
  stillThere: terms(`toujours là, êtes-vous là, vous êtes là, vous m'entendez, m'entendez-vous, ne vous entends pas,
    toujours en ligne`),
  confirming: terms("correct, exact, c'est bien, est-ce bien, c'est ça, vous avez dit"),
  digits: terms("zéro, un, deux, trois, quatre, cinq, six, sept, huit, neuf"),
  caller: {
    hello: "Allô ?",
    stillThere: "Allô ? Vous êtes toujours là ?",
    pardon: "Pardon, pouvez-vous répéter ?",
    yes: "Oui, c'est ça.",
    correction: "Non, c'est {fact}.",
    aside: "Pose-le sur la table, s'il te plaît.",
    voicemail: "Bonjour, nous sommes absents. Laissez votre message après le bip.",
    frustrated: ["C'est vraiment agaçant.", "Franchement, quelle galère."],
    confused: ["Voyons, je réfléchis.", "Tout cela est nouveau pour moi."],
    hurried: ["Le temps presse.", "Vite, s'il vous plaît."],
  },
  numbers: {
    values: `dix=10 onze=11 douze=12 treize=13 quatorze=14 quinze=15 seize=16 vingt=20 vingts=20 trente=30
    quarante=40 cinquante=50 soixante=60 septante=70 huitante=80 nonante=90 cent=100 cents=100 mille=1000
    million=1000000 millions=1000000`,
    joiner: "et",
    articles: ["un", "une"],
    byTwenties: true,
  },
};
