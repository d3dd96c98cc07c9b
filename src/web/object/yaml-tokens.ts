import { Lexer } from "yaml";

export interface Token {
  text: string;
  type: "key" | "literal" | "text" | "punctuation";
}

const LITERAL = /^(true|false|null|-?\d[\d.]*(e[+-]?\d+)?)$/i;
// The lexer's own markers, which are not part of the text.
const [DOCUMENT, FLOW_END, SCALAR] = ["\x02", "\x18", "\x1f"];

/** YAML as lines of tokens to colour. Their texts, joined, are the input again. */
export function tokenLines(yaml: string): Token[][] {
  const lexemes = [...new Lexer().lex(yaml)];
  const lines: Token[][] = [[]];
  lexemes.forEach((lexeme, index) => {
    const plain = lexemes[index - 1] === SCALAR;
    if (!plain && (lexeme === DOCUMENT || lexeme === FLOW_END || lexeme === SCALAR)) return;
    let type: Token["type"] = plain && LITERAL.test(lexeme) ? "literal" : "text";
    if (!plain && !/^["']/.test(lexeme)) type = "punctuation";
    else if (lexemes[index + 1] === ":") type = "key";

    lexeme.split("\n").forEach((text, place) => {
      if (place > 0) lines.push([]);
      const line = lines.at(-1);
      const last = line?.at(-1);
      if (last?.type === type) last.text += text;
      else if (text) line?.push({ text, type });
    });
  });
  return lines.at(-1)?.length === 0 ? lines.slice(0, -1) : lines;
}
