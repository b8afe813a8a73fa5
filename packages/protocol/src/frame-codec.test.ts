import * as encoding from "lib0/encoding";
import { afterEach, describe, expect, test, vi } from "vitest";

afterEach(() => void vi.unstubAllGlobals());

/** Imports a fresh instance of the codec, which selects its allocator when it is evaluated. */
async function importCodec(hasBuffer: boolean) {
  const codecUrl = `./frame-codec.ts?hasBuffer=${hasBuffer}`;
  await import("./frame-codec.ts");
  if (!hasBuffer) vi.stubGlobal("Buffer", undefined);
  const codec: typeof import("./frame-codec.ts") = await import(codecUrl);
  vi.unstubAllGlobals();
  return codec;
}

describe.each([true, false])("with hasBuffer = %s", (hasBuffer) => {
  test.each([0, 127, 128, 16_383, 16_384])(
    "a sync frame with %i payload bytes matches lib0's encoding and round-trips",
    async (byteLength) => {
      const { decodeFrame, encodeSyncFrame, SYNC_STEPS } = await importCodec(hasBuffer);
      const payload = Uint8Array.from({ length: byteLength }, (_, index) => index);
      const frame = encodeSyncFrame(SYNC_STEPS.update, payload);
      const expected = encoding.encode((encoder) => {
        encoding.writeVarUint(encoder, 0);
        encoding.writeVarUint(encoder, 2);
        encoding.writeVarUint8Array(encoder, payload);
      });
      expect(Buffer.isBuffer(frame)).toBe(hasBuffer);
      expect(new Uint8Array(frame)).toEqual(expected);
      expect(decodeFrame(frame)).toEqual({ type: "sync", step: 2, payload });
    },
  );

  test("an awareness frame round-trips 53-bit numbers and non-ASCII text", async () => {
    const { decodeFrame, encodeAwarenessFrame, forEachAwarenessEntry } =
      await importCodec(hasBuffer);
    const entries = [
      { clientId: 2 ** 32 - 1, clock: 0, json: JSON.stringify({ name: "节点😀".repeat(50) }) },
      { clientId: 0, clock: Number.MAX_SAFE_INTEGER, json: "null" },
    ];
    const frame = decodeFrame(encodeAwarenessFrame(entries));
    if (frame.type !== "awareness") throw new Error(`Unexpected frame type "${frame.type}".`);
    const decodedEntries: typeof entries = [];
    forEachAwarenessEntry(frame.update, (clientId, clock, state) =>
      decodedEntries.push({ clientId, clock, json: new TextDecoder().decode(state) }),
    );
    expect(decodedEntries).toEqual(entries);
  });

  test("a notice frame round-trips with and without an update", async () => {
    const { decodeFrame, encodeNoticeFrame } = await importCodec(hasBuffer);
    const notice = { type: "saved", id: 7 } as const;
    for (const update of [undefined, Uint8Array.of(0, 0)]) {
      const frame = encodeNoticeFrame(notice, update);
      expect(decodeFrame(frame)).toEqual({ type: "notice", notice, update });
    }
  });
});

test("decodeFrame reports an unknown frame type, and throws on a malformed frame", async () => {
  const { decodeFrame } = await importCodec(true);
  expect(decodeFrame(Uint8Array.of(42))).toEqual({ type: "unknown" });
  expect(() => decodeFrame(Uint8Array.of(0, 3, 0))).toThrow("Unknown sync step 3");
  expect(() => decodeFrame(Uint8Array.of(0, 2, 5, 1))).toThrow("Unexpected end of array");
});
