import { randomUUID } from "node:crypto";
import { createWriteStream, mkdirSync } from "node:fs";
import { open, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { assertStringOption } from "../../common/options.ts";
import type { AssetStore } from "./asset-store.ts";

/**
 * Opens an asset store on the local file system, with one subdirectory for each canvas.
 *
 * @param options `folder` is the data directory. Files are stored under `<folder>/assets`.
 */
export function openFolderAssets(options: { folder: string }): AssetStore {
  assertStringOption(options, "folder", "the path of the data directory");
  const dataDirectory = options.folder;
  const assetsDirectory = join(dataDirectory, "assets");
  const getSize = async (scope: string, name: string): Promise<number | undefined> =>
    (await stat(join(assetsDirectory, scope, name)).catch(ignoreNotFound))?.size;

  return {
    async put(scope, { name }, body) {
      const scopeDirectory = join(assetsDirectory, scope);
      const temporaryPath = join(scopeDirectory, `.${randomUUID()}`);
      // Synchronous, because `body` has no error listener until `pipeline` is called.
      const createdDirectory = mkdirSync(scopeDirectory, { recursive: true, mode: 0o700 });
      try {
        await pipeline(body, createWriteStream(temporaryPath, { flush: true }));
        await rename(temporaryPath, join(scopeDirectory, name));
      } catch (error) {
        await rm(temporaryPath, { force: true });
        throw error;
      }
      const modifiedDirectories = createdDirectory
        ? [scopeDirectory, assetsDirectory, dataDirectory]
        : [scopeDirectory];
      await Promise.all(modifiedDirectories.map(syncDirectory));
    },
    size: getSize,
    async get(scope, name, range) {
      const handle = await open(join(assetsDirectory, scope, name)).catch(ignoreNotFound);
      return handle?.createReadStream(range);
    },
    async *list(scope) {
      const names = await readdir(join(assetsDirectory, scope)).catch(ignoreNotFound);
      for (const name of names ?? []) {
        const bytes = name.startsWith(".") ? undefined : await getSize(scope, name);
        if (bytes !== undefined) yield { name, bytes };
      }
    },
    removeAll: (scope) =>
      rm(join(assetsDirectory, scope), { recursive: true, force: true, maxRetries: 3 }),
  };
}

function ignoreNotFound(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** A rename is durable only after an fsync of its directory, which Windows does not support. */
async function syncDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  await using handle = await open(path);
  await handle.sync();
}
