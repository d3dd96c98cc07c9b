/**
 * Splits a command line on whitespace. Single or double quotes group words and are removed. Nothing is expanded or
 * escaped, since no shell is involved. Undefined when a quote is left open.
 */
export function splitWords(text: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let quote = "";
  for (const character of text) {
    if (character === quote) quote = "";
    else if (!quote && (character === '"' || character === "'")) [quote, word] = [character, word ?? ""];
    else if (quote || !/\s/.test(character)) word = (word ?? "") + character;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (quote) return undefined;
  return word === undefined ? words : [...words, word];
}
