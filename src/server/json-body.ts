import { badRequest } from "../model/errors.ts";
import { parseJson } from "../model/json.ts";
import type { App } from "./app.ts";

const MAX_DEPTH = 100;

/** Unlike Fastify's own parser, this keeps 64-bit integers exact, bounds nesting, and takes an empty body for none. */
export function parseJsonBodies(app: App): void {
  app.removeContentTypeParser("application/json");
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => {
    const text = new TextDecoder().decode(bytes);
    if (text.trim() === "") return undefined;
    if (nestsTooDeep(text)) throw badRequest(`The body is nested more than ${MAX_DEPTH} levels deep.`);
    try {
      return parseJson(text);
    } catch (error) {
      // The parser's own message quotes the body, which can hold a Secret.
      const position = /position (\d+)/.exec(String(error))?.[1];
      throw badRequest(`The body is not valid JSON${position ? `, at character ${position}` : ""}.`);
    }
  });
}

function nestsTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth -= 1;
    else if ((character === "[" || character === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}
