import { Lexer } from "yaml";

/** Private to the package, which has no option for this. Its version is pinned, and tests cover both methods. */
interface LexerInternals {
  /** The least indentation that a continuation line may have. */
  indentNext: number;
  parseFlowCollection: () => Generator<string, unknown>;
  parseQuotedScalar: () => Generator<string, unknown>;
}

/** Ignores indentation inside brackets and quotes, as kubectl does and the YAML specification does not. */
export function lenientLexer(): Lexer {
  const lexer = new Lexer();
  const internals = lexer as unknown as LexerInternals;
  for (const method of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const strict = internals[method].bind(lexer);
    internals[method] = function* () {
      const { indentNext } = internals;
      internals.indentNext = 0;
      const nextState = yield* strict();
      internals.indentNext = indentNext;
      return nextState;
    };
  }
  return lexer;
}
