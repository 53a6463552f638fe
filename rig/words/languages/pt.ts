import { type Table, terms } from "./table.ts";

export const PT: Table = {
  negations: terms("não, nunca, jamais, nada, ninguém, nenhum, nenhuma, nem, sem, impossível, falta"),
  conditions:
    terms(`se, caso, quando, assim que, logo que, até que, a menos que, antes de, talvez, pode ser que, deveria,
    teria`),
  harmless: terms("não se preocupe, sem problema, sem problemas, não há problema, de nada, pois não"),
  contrasts: terms("mas, porém, porque, contudo"),
  questions: terms(`que, qual, quais, quem, onde, como, quanto, quantos, posso, pode, poderia, deseja, quer, precisa,
    algo mais, mais alguma`),
  requests: terms("diga, informe, indique, digite, repita, soletre, confirme, preciso do seu, preciso da sua"),
  holding: terms(`um momento, um instante, um segundo, um minuto, aguarde, espere, vou verificar, vou consultar,
    estou verificando, estou a verificar, estou consultando, deixe-me, enquanto`),
  fillers:
    terms(`certo, claro, perfeito, está bem, tudo bem, muito bem, entendi, obrigado, obrigada, por favor, só, então,
    ok`),
  goodbyes: terms(
    "adeus, tchau, até logo, até breve, até mais, até a próxima, tenha um bom, tenha um ótimo, tenha uma boa",
  ),
  repeats: terms("repetir, repita, não entendi, não percebi, não compreendi"),
  stillThere: terms("está aí, ainda está na linha, está me ouvindo, consegue me ouvir, não consigo ouvir"),
  confirming: terms("correto, correta, certo, é isso, disse"),
  digits: terms("zero, um, dois, três, quatro, cinco, seis, sete, oito, nove"),
  caller: {
    hello: "Olá?",
    stillThere: "Olá? Ainda está aí?",
    pardon: "Desculpe, pode repetir?",
    yes: "Sim, está correto.",
    correction: "Não, é {fact}.",
    aside: "Deixa em cima da mesa, por favor.",
    voicemail: "Olá, não podemos atender agora. Deixe a sua mensagem após o sinal.",
    frustrated: ["Isto é muito irritante.", "Sinceramente, que chatice."],
    confused: ["Bem, deixe-me pensar.", "Isto é tudo novidade para mim."],
    hurried: ["Estou com pressa.", "Rápido, por favor."],
  },
  numbers: {
    values: `duas=2 dez=10 onze=11 doze=12 treze=13 catorze=14 quatorze=14 quinze=15 dezesseis=16 dezasseis=16
    dezessete=17 dezassete=17 dezoito=18 dezenove=19 dezanove=19 vinte=20 trinta=30 quarenta=40 cinquenta=50
    sessenta=60 setenta=70 oitenta=80 noventa=90 cem=100 cento=100 duzentos=200 duzentas=200 trezentos=300
    trezentas=300 quatrocentos=400 quatrocentas=400 quinhentos=500 quinhentas=500 seiscentos=600
    seiscentas=600 setecentos=700 setecentas=700 oitocentos=800 oitocentas=800 novecentos=900 novecentas=900
    mil=1000 milhão=1000000 milhões=1000000`,
    joiner: "e",
    articles: ["um", "uma"],
  },
};
