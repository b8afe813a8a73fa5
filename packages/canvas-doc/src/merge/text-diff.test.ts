import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText, mergeTexts } from "./text-diff.ts";

/** Applies the edits of `diffText`, and checks that each is ordered, effective and well formed. */
function assertValidDiff(before: string, after: string): void {
  let result = "";
  let endIndex = 0;
  for (const { index, remove, insert } of diffText(before, after)) {
    const [retained, removed] = [
      before.slice(endIndex, index),
      before.slice(index, index + remove),
    ];
    expect(index).toBeGreaterThanOrEqual(endIndex);
    expect(removed.length).toBe(remove);
    expect(removed === insert).toBe(false);
    expect([retained, removed, insert].every((part) => part.isWellFormed())).toBe(true);
    result += retained + insert;
    endIndex = index + remove;
  }
  expect(result + before.slice(endIndex) === after).toBe(true);
}

// 😀 and 😁 share their high surrogate, and 😀 and 🈀 their low surrogate.
const TOKENS = [
  "a",
  "b",
  "ab",
  " ",
  "\n",
  "😀",
  "😁",
  "🈀",
  "猫",
  "。",
  "x".repeat(63),
  "😀".repeat(31),
];
const textArbitrary = fc.string({ unit: fc.constantFrom(...TOKENS), maxLength: 12 });

test("the edits reproduce the target, and never split a surrogate pair", async () => {
  const partsArbitrary = fc.array(fc.tuple(textArbitrary, textArbitrary, fc.boolean()), {
    maxLength: 5,
  });
  await fc.assert(
    fc.property(partsArbitrary, (parts) => {
      const before = parts.map(([text]) => text).join("");
      const after = parts.map(([text, other, isChanged]) => (isChanged ? other : text)).join("");
      assertValidDiff(before, after);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

const LENGTH = 1_000_000;
const repeatText = (unit: string): string => unit.repeat(LENGTH / unit.length);
const buildNumberedText = (getPart: (index: number) => string): string =>
  Array.from({ length: LENGTH / 8 }, (_, index) => getPart(index)).join("");

// A quadratic diff of any of these would exceed the test's timeout by orders of magnitude.
test.each([
  ["one word", repeatText("a"), repeatText("b")],
  ["repeated words", repeatText("a "), repeatText("a b ")],
  ["a shifted period", `x${repeatText("a b ")}y`, `z${repeatText("b a ")}w`],
  ["line breaks", `x${repeatText("\n")}y`, `z${repeatText("\n\n\n ")}w`],
  ["Chinese", repeatText("甲乙"), repeatText("乙丙甲甲")],
  ["emoji", repeatText("😀"), repeatText("😀😁")],
  [
    "distinct lines",
    buildNumberedText((index) => `a${index}\n`),
    buildNumberedText((index) => `b${index}\n`),
  ],
])("a rewrite of 1 MB of %s is diffed", (_, before, after) => assertValidDiff(before, after));

test.each([" ", "\n"])(
  "distant changes in 1 MB that is separated by %j stay small",
  (separator) => {
    const before = buildNumberedText((index) => `w${index}${separator}`);
    const after = buildNumberedText((index) => `${index % 2500 ? "w" : "new"}${index}${separator}`);
    assertValidDiff(before, after);
    const insertedLength = diffText(before, after).reduce(
      (sum, { insert }) => sum + insert.length,
      0,
    );
    expect(insertedLength).toBeLessThan(1000);
  },
);

test.each([
  ["a keystroke", "a cat", "a cart", [{ index: 4, remove: 0, insert: "r" }]],
  ["a changed word", "a cat sat", "a cot sat", [{ index: 2, remove: 3, insert: "cot" }]],
  [
    "a word that starts like the next",
    "a cat",
    "a cute cat",
    [{ index: 2, remove: 0, insert: "cute " }],
  ],
  ["a repeated word", "no no no", "no no", [{ index: 5, remove: 3, insert: "" }]],
  [
    "a total rewrite",
    "one two three",
    "four five six",
    [{ index: 0, remove: 13, insert: "four five six" }],
  ],
  [
    "Chinese",
    "今天天气很好，我们去公园。",
    "明天天气很好，我们去海边。",
    [
      { index: 0, remove: 1, insert: "明" },
      { index: 10, remove: 2, insert: "海边" },
    ],
  ],
])("diffText finds the edits for %s", (_, before, after, edits) => {
  expect(diffText(before, after)).toEqual(edits);
});

test.each([
  ["Chinese", "今天去公园。", "明天去海边。", "今天我们去公园。", "明天我们去海边。"],
  ["repeated words", "go go go", "Now go go go", "go go go go", "Now go go go go"],
  ["the same edit twice", "a cat", "a big cat", "a big cat", "a big cat"],
  ["two total rewrites", "one two", "red fox.", "blue jay.", "red fox.blue jay."],
])("mergeTexts keeps both sides for %s", (_, base, first, second, expected) => {
  expect(mergeTexts(base, first, second)).toBe(expected);
});

const joinLines = (count: number, formatLine: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => formatLine(index)).join("");

test.each([
  ["numbered lines", (index: number) => `Line ${index}: Acme ships it on Monday.\n`],
  ["identical lines", () => "Acme ships it on Monday.\n"],
  ["one long line", (index: number) => `${index % 7} Acme ships it on Monday. `],
])("two replacements throughout %s merge, however many there are", (_, formatLine) => {
  for (const lineCount of [260, 3000]) {
    const base = joinLines(lineCount, formatLine);
    const [first, second] = [
      base.replaceAll("Acme", "Globex"),
      base.replaceAll("Monday", "Friday"),
    ];
    assertValidDiff(base, first);
    expect(mergeTexts(base, first, second) === first.replaceAll("Monday", "Friday")).toBe(true);
  }
});

test("replacements throughout a text keep a concurrent insertion and a removed line", () => {
  const base = joinLines(400, (index) => `Line ${index}: Acme ships on Monday.\n`);
  const editText = (text: string): string =>
    text.replace(/(Line 50: \w+ ships)/, "$1 NEVER").replace(/Line 100: .*\n/, "");
  const first = base.replaceAll("Acme", "Globex");
  // The word that was written into the removed line stays, before the next line.
  expect(mergeTexts(base, first, editText(base))).toBe(
    editText(first).replace("Line 101:", "GlobexLine 101:"),
  );
});

test("the edits reproduce a long target that differs throughout", async () => {
  const wordsArbitrary = fc.array(fc.nat(30), { minLength: 600, maxLength: 1200, size: "max" });
  const toText = (words: number[]): string =>
    words.map((word) => (word ? `w${word} ` : "\n")).join("");
  await fc.assert(
    fc.property(wordsArbitrary, wordsArbitrary, wordsArbitrary, (first, shared, second) =>
      assertValidDiff(toText([...first, ...shared]), toText([...shared, ...second])),
    ),
    { seed: 1, numRuns: 20 },
  );
});
