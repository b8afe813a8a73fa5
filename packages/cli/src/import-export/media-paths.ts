import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { unescape as decodePercentEncoding } from "node:querystring";
import type { ImportFormat } from "@gesso/canvas-doc";

/** Returns a function that resolves a media reference in `canvasFile` to an existing local path. */
export function createMediaFileResolver(
  canvasFile: string,
  format: ImportFormat,
): (name: string) => string | undefined {
  const canvasDirectory = dirname(resolve(canvasFile));
  if (format === "jsoncanvas") {
    const roots = [findVaultRoot(canvasDirectory) ?? canvasDirectory, canvasDirectory];
    return (name) => roots.map((root) => resolveFileWithin(root, name)).find(Boolean);
  }
  // Cowart saves canvas/pages/<page>/cowart-canvas.json. Older versions put assets
  // in canvas/assets.
  const cowartRoot =
    basename(dirname(canvasDirectory)) === "pages"
      ? dirname(dirname(canvasDirectory))
      : canvasDirectory;
  return (url) => {
    const [name = "", page = ""] = url
      .split("/")
      .map((part) => decodePercentEncoding(part))
      .reverse();
    return (
      resolveFileWithin(join(canvasDirectory, "assets"), name) ??
      resolveFileWithin(join(cowartRoot, "pages"), join(page, "assets", name)) ??
      resolveFileWithin(join(cowartRoot, "assets"), name)
    );
  };
}

/** Returns the directory next to `canvasFile` in which an export saves assets, named by id. */
export function getExportAssetsDirectory(canvasFile: string): string {
  return join(dirname(resolve(canvasFile)), "gesso-assets");
}

export function findExportedAsset(canvasFile: string, assetId: string): string | undefined {
  return resolveFileWithin(getExportAssetsDirectory(canvasFile), assetId);
}

/** Converts `path` to the vault-relative form that JSON Canvas uses in a node's `file`. */
export function toVaultPath(canvasFile: string, path: string): string {
  const canvasDirectory = dirname(resolve(canvasFile));
  return relative(findVaultRoot(canvasDirectory) ?? canvasDirectory, path).replaceAll(sep, "/");
}

/**
 * Returns the nearest ancestor with an `.obsidian` directory. Obsidian paths are relative to it.
 */
function findVaultRoot(directory: string): string | undefined {
  if (existsSync(join(directory, ".obsidian"))) return directory;
  return dirname(directory) === directory ? undefined : findVaultRoot(dirname(directory));
}

/**
 * Canvas files are untrusted, so this rejects a `name` that escapes `root` by `..` or a symlink.
 */
function resolveFileWithin(root: string, name: string): string | undefined {
  const path = join(root, name);
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const relativePath = relative(realpathSync(root), realpathSync(path));
  return relativePath.startsWith(`..${sep}`) || isAbsolute(relativePath) ? undefined : path;
}
