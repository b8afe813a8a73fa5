import { randomBytes, randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";

/** The conformance suite for `AssetStore`. Each test calls `openStore` once. */
export function describeAssetStore(name, openStore) {
  const createScope = () => randomUUID().replaceAll("-", "");
  const setUpStore = async () => {
    const store = await openStore();
    return {
      store,
      scope: createScope(),
      putFile: (scope, name, bytes) =>
        store.put(scope, { name, bytes: bytes.length }, Readable.from([Buffer.from(bytes)])),
      readFile: async (...args) => buffer(await store.get(...args)),
      async listFiles(scope) {
        const files = await Array.fromAsync(store.list(scope));
        return files.sort((a, b) => a.name.localeCompare(b.name));
      },
    };
  };

  describe(`${name} as an asset store`, () => {
    test("returns a large file in full or by byte range", async () => {
      const { store, scope, putFile, readFile } = await setUpStore();
      const bytes = randomBytes(6 * 1024 * 1024);
      await putFile(scope, "a.bin", bytes);
      expect(await store.size(scope, "a.bin")).toBe(bytes.length);
      expect((await readFile(scope, "a.bin")).equals(bytes)).toBe(true);
      for (const [start, end] of [
        [0, 0],
        [10, 99],
        [bytes.length - 5, bytes.length - 1],
      ]) {
        expect(await readFile(scope, "a.bin", { start, end })).toEqual(
          bytes.subarray(start, end + 1),
        );
      }
    });

    test("returns nothing for an unknown name or scope", async () => {
      const { store, scope, putFile, listFiles } = await setUpStore();
      await putFile(createScope(), "a.bin", "elsewhere");
      expect(await store.size(scope, "a.bin")).toBeUndefined();
      expect(await store.get(scope, "a.bin")).toBeUndefined();
      expect(await listFiles(scope)).toEqual([]);
      await store.removeAll(scope);
    });

    test("accepts concurrent puts of the same file", async () => {
      const { scope, putFile, readFile, listFiles } = await setUpStore();
      await Promise.all([1, 2, 3, 4].map(() => putFile(scope, "a.bin", "same")));
      expect(String(await readFile(scope, "a.bin"))).toBe("same");
      expect(await listFiles(scope)).toEqual([{ name: "a.bin", bytes: 4 }]);
    });

    test("stores nothing if the body stream fails", async () => {
      const { store, scope, listFiles } = await setUpStore();
      async function* generateFailingBody() {
        yield randomBytes(100_000);
        throw new Error("stream aborted");
      }
      const file = { name: "a.bin", bytes: 200_000 };
      await expect(store.put(scope, file, Readable.from(generateFailingBody()))).rejects.toThrow();
      expect(await store.size(scope, "a.bin")).toBeUndefined();
      expect(await listFiles(scope)).toEqual([]);
    });

    test("lists and removes one scope without affecting a scope that it is a prefix of", async () => {
      const { store, scope, putFile, listFiles } = await setUpStore();
      await putFile(scope, "a.png", "1");
      await putFile(scope, "a.png.512.webp", "22");
      await putFile(`${scope}0`, "a.png", "333");
      expect(await listFiles(scope)).toEqual([
        { name: "a.png", bytes: 1 },
        { name: "a.png.512.webp", bytes: 2 },
      ]);
      await store.removeAll(scope);
      expect(await listFiles(scope)).toEqual([]);
      expect(await listFiles(`${scope}0`)).toEqual([{ name: "a.png", bytes: 3 }]);
    });
  });
}
