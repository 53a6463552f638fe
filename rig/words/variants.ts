/** Each word of a group stands for the group's first. */
function groups(table: string): Map<string, string> {
  const rows = table.trim().split(/\s+/);
  return new Map(
    rows.flatMap((row) => {
      const words = row.split("/");
      return words.map((word): [string, string] => [word, words[0] ?? word]);
    }),
  );
}

const SPELLINGS = groups(`
  ok/okay mister/mr missus/mrs doctor/dr gray/grey check/cheque checks/cheques checking/chequing tire/tyre tires/tyres
  program/programme programs/programmes jewelry/jewellery aluminum/aluminium practice/practise judgment/judgement
  inquiry/enquiry inquiries/enquiries inquire/enquire acknowledgment/acknowledgement curb/kerb mold/mould aging/ageing
  pajamas/pyjamas learned/learnt spelled/spelt toward/towards pediatric/paediatric anesthetic/anaesthetic mom/mum
  fulfill/fulfil fulfillment/fulfilment enroll/enrol enrollment/enrolment installment/instalment
  installments/instalments airplane/aeroplane
`);

/** British endings. Each needs a stem long enough that "four", "rise" and "filled" are left alone. */
const ENDINGS: [RegExp, string][] = [
  [/(?<=...)our(s|ed|ing|ite|ites|able|hood)?$/, "or$1"],
  [/(?<=...)([iy])s(e|es|ed|ing|ation|ations)$/, "$1z$2"],
  [/(?<=..[tb])re(s?)$/, "er$1"],
  [/(?<=..[aeo]l)l(ed|ing|er|ers|or|ation|ations)$/, "$1"],
  [/(?<=lic|def|off)ence(s?)$/, "ense$1"],
  [/(?<=...)logue(s?)$/, "log$1"],
];

// Only words that sound the same in every common accent.
const HOMOPHONES = groups(`
  to/too for/fore weather/whether their/there right/write/rite hear/here no/know
  new/knew by/buy/bye wait/weight way/weigh week/weak weeks/weaks hour/our hours/ours mail/male sale/sail sales/sails
  cent/sent/scent cents/scents due/dew fare/fair fares/fairs piece/peace break/brake brakes/breaks whole/hole
  meet/meat plain/plane road/rode/rowed sea/see son/sun steel/steal suite/sweet tail/tale wear/where/ware which/witch
  wood/would allowed/aloud billed/build board/bored cell/sell site/sight/cite flour/flower heal/heel made/maid
  missed/mist night/knight pair/pear/pare passed/past principal/principle role/roll seen/scene so/sew some/sum
  stationary/stationery threw/through/thru waive/wave waived/waved waist/waste blue/blew dear/deer days/daze
  higher/hire guest/guessed leased/least loan/lone main/mane packed/pact pain/pane patients/patience rain/rein/reign
  real/reel serial/cereal sign/sine tax/tacks tide/tied capital/capitol council/counsel complement/compliment
  complementary/complimentary aisle/isle bare/bear cash/cache course/coarse find/fined hi/high morning/mourning
  overdue/overdo none/nun raise/rays sealing/ceiling side/sighed stake/steak
`);

/** A contraction is matched as its two words, joined. */
const CONTRACTIONS = groups("youare/your theyare/their/there");

const DIGITS = groups("1/won 2/to/too 4/for/fore 8/ate");

/** The American spelling, where it differs. */
export function spellingOf(word: string): string[] {
  const listed = SPELLINGS.get(word);
  const american = listed ?? ENDINGS.reduce((text, [ending, other]) => text.replace(ending, other), word);
  return american === word ? [] : [american];
}

export function soundsOf(word: string): string[] {
  return [HOMOPHONES.get(word), CONTRACTIONS.get(word)].filter((sound) => sound !== undefined);
}

/** People write "oh" for zero too; the others are a recogniser's doing. */
export function homophoneDigit(word: string, spoken: boolean): string | undefined {
  if (word === "oh" || word === "o") return "0";
  return spoken ? DIGITS.get(word) : undefined;
}
