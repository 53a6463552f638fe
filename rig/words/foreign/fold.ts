/** In lower case and without accents. Marks that make another letter, as in kana, Devanagari or Vietnamese, stay. */
export function fold(word: string, tag: string): string {
  const lower = word.normalize("NFKC").toLocaleLowerCase(tag).replaceAll("ß", "ss").replaceAll("œ", "oe");
  if (/^vi\b/.test(tag)) return lower;
  return lower
    .normalize("NFD")
    .replace(/([\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+/gu, "$1")
    .normalize("NFC");
}

/** Digits of any script, as 0 to 9. Unicode keeps each script's ten in order. */
export function asciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const point = digit.codePointAt(0) ?? 0;
    let zero = point;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((point - zero) % 10);
  });
}
