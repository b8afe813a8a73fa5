import { InputError, withErrorPath } from "@gesso/canvas-doc";
import { expect, test } from "vitest";
import { z } from "zod";
import { createFieldError, GessoError, parseInput, withClientErrors } from "./errors.ts";

function captureWithPrefixes(error) {
  const throwError = () => {
    throw error;
  };
  try {
    withClientErrors(() => withErrorPath(["plans", 1], () => withErrorPath(["nodes"], throwError)));
  } catch (thrownError) {
    return thrownError;
  }
}

test.each([
  [new InputError([0, "id"], "is invalid"), "invalid_input", "plans[1].nodes[0].id"],
  [new InputError([], "is invalid", true), "too_large", "plans[1].nodes"],
  [createFieldError(["$&"], "is invalid", "node_not_found"), "node_not_found", "plans[1].nodes.$&"],
])("withErrorPath prefixes the path and the message of %s", (error, code, path) => {
  const clientError = captureWithPrefixes(error);
  expect(clientError).toBeInstanceOf(GessoError);
  expect(clientError.toJSON()).toEqual({
    code,
    message: `${path} is invalid.`,
    retryable: false,
    details: { path },
  });
});

test.each([new GessoError("conflict", "The base is stale."), new TypeError("Unexpected.")])(
  "withErrorPath rethrows %s unchanged, since it has no path",
  (error) => {
    expect(captureWithPrefixes(error)).toBe(error);
  },
);

const roleSchema = z.enum(["owner", "editor"]);
const codeSchema = z.string().regex(/^\d+$/, "expected digits");
const shapeSchema = z.discriminatedUnion("kind", [z.object({ kind: z.literal("box") })]);
const ROLE_PROBLEM = 'is not valid: expected one of "owner"|"editor"';

function expectFieldError(schema, input, path, problem) {
  expect(() => parseInput(schema, input)).toThrow(
    expect.objectContaining({
      code: "invalid_input",
      message: `${path} ${problem}.`,
      details: { path },
    }),
  );
}

test.each([
  ["writer", ' (received "writer")'],
  [3, " (received 3)"],
  [null, " (received null)"],
  ["x".repeat(1000), ` (received "${"x".repeat(40)}…")`],
  [{ name: "writer" }, ""],
  [undefined, ""],
])("parseInput names a received primitive in an enum error (case %#)", (role, suffix) => {
  const schema = z.object({ members: z.array(z.object({ role: roleSchema })) });
  expectFieldError(schema, { members: [{ role }] }, "members[0].role", ROLE_PROBLEM + suffix);
});

test.each([
  ["format", z.object({ kind: codeSchema })],
  ["refinement", z.object({ kind: z.string().refine(() => false) })],
  ["discriminator", shapeSchema],
])("parseInput names the received value in a %s error", (_, schema) => {
  expect(() => parseInput(schema, { kind: "a b" })).toThrow(/^kind .* \(received "a b"\)\.$/);
});

test.each(["token", "nonce", "secret", "apiKey", "password", "url"])(
  "parseInput omits the value of %s and of its items",
  (name) => {
    const problem = "is not valid: expected digits";
    expectFieldError(z.object({ [name]: codeSchema }), { [name]: "abc" }, name, problem);
    const listSchema = z.object({ [name]: z.array(codeSchema) });
    expectFieldError(listSchema, { [name]: ["abc"] }, `${name}[0]`, problem);
  },
);

test("parseInput names an unknown sibling of a missing field", () => {
  const noteSchema = z.strictObject({ text: z.string() });
  const schema = z.strictObject({ note: noteSchema });
  const problem = "is not valid: expected string, received undefined";
  const hint = "; txt is not a known field (valid fields: text)";
  expectFieldError(schema, { note: { txt: "a" } }, "note.text", problem + hint);
  expectFieldError(schema, { note: {}, txt: "a" }, "note.text", problem);
});

test.each([
  [2, " (valid fields: f0, f1)"],
  [0, ""],
  [13, ""],
])("parseInput lists valid fields only if they are few (%d fields)", (length, suffix) => {
  const fields = Array.from({ length }, (_, index) => [`f${index}`, z.string().optional()]);
  const schema = z.strictObject(Object.fromEntries(fields));
  expectFieldError(schema, { extra: 1 }, "extra", `is not a known field${suffix}`);
});
