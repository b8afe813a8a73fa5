import { printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../values/input-error.ts";

export type FileContent = string | Uint8Array | ArrayBuffer;

const createFileError = (problem: string): InputError => new InputError(["file"], problem);

/** Parses a JSON file. A syntax error throws an `InputError` with the line and column. */
export function parseJsonFile(content: FileContent): unknown {
  const text = typeof content === "string" ? content.replace(/^\uFEFF/, "") : decodeUtf8(content);
  try {
    return JSON.parse(text);
  } catch {
    throw createFileError(
      text.trim() ? `is not valid JSON: ${describeSyntaxError(text)}` : "is empty",
    );
  }
}

function decodeUtf8(bytes: Uint8Array | ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw createFileError("is not UTF-8 text: save it as JSON in UTF-8");
  }
}

const MESSAGE_BY_ERROR_CODE: Record<string, string> = {
  InvalidSymbol: "the token is not a JSON value",
  InvalidCommentToken: "comments are not allowed in JSON",
  InvalidCharacter: "a line break or a control character in a string must be escaped",
  PropertyNameExpected: "a double-quoted property name was expected",
  ValueExpected: "a value was expected",
  ColonExpected: "a colon was expected",
  CommaExpected: "a comma was expected",
  EndOfFileExpected: "unexpected content follows the top-level value",
};

/** Parses `text` again to locate the error, because `JSON.parse` omits the position of some. */
function describeSyntaxError(text: string): string {
  if (text.slice(0, 4).includes("\0"))
    return "the encoding appears to be UTF-16, so save it as UTF-8";
  let description: string | undefined;
  const stopParsing = new Error("Parsing stopped at the first syntax error.");
  try {
    visit(
      text,
      {
        onError(code, offset, length, line, column) {
          const codeName = printParseErrorCode(code);
          const isTruncated =
            offset + length >= text.trimEnd().length && /String|Close|Value/.test(codeName);
          const reason = isTruncated
            ? "the input ends unexpectedly"
            : (MESSAGE_BY_ERROR_CODE[codeName] ?? "the syntax is invalid");
          description = `at line ${line + 1}, column ${column + 1}, ${reason}`;
          throw stopParsing;
        },
      },
      { disallowComments: true },
    );
  } catch {
    // Either `stopParsing`, or a stack overflow in the parser.
  }
  return description ?? "it is nested too deeply";
}
