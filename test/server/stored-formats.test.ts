import { scanCanvases, verifyLog } from "@gesso/server";
import { expect, test } from "vitest";
import { runCli } from "../support/process.ts";
import { createTempDirectory, startTestServer } from "../support/server.ts";
import {
  copyFixtureDirectory,
  expectFixtureContents,
  readFormatVersion,
  storedFormats,
} from "../support/stored-formats.ts";

test.each(storedFormats)("the %s fixture opens with all its data and verifies", async (format) => {
  const server = await startTestServer({ dataDirectory: copyFixtureDirectory(format) });
  await expectFixtureContents(server, format);
  const results = await Array.fromAsync(scanCanvases(server.store), (record) =>
    verifyLog(server.store, record),
  );
  expect(results.map(({ fault }) => fault)).toEqual([undefined, undefined]);
  expect(results[1].snapshots).toBe(1);
  expect(readFormatVersion(server.dataDirectory)).toBe(3);
});

test("commands that only read a directory keep its format, and write copies in format 3", async () => {
  const source = copyFixtureDirectory("format-2");
  const [backup, restored] = [createTempDirectory(), createTempDirectory()];
  for (const command of [
    ["verify", "--data", source],
    ["log", "board", "--data", source],
    ["backup", backup, "--data", source],
    ["restore", source, "--data", restored],
  ])
    expect(await runCli(command)).toMatchObject({ code: 0 });
  expect([source, backup, restored].map(readFormatVersion)).toEqual([2, 3, 3]);
  await expectFixtureContents(await startTestServer({ dataDirectory: backup }), "format-2");
});
