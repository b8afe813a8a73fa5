import { readFile, realpath, stat } from "node:fs/promises";
import { basename, extname, isAbsolute, relative, resolve, sep } from "node:path";
import { createFieldError } from "@gesso/protocol";
import sharp from "sharp";
import { z } from "zod";
import { submitPlan } from "../../execution/submit-plan.ts";
import { uploadGeneratedMedia } from "../../tools/media-generation.ts";
import { assertOperationAllowed } from "../../tools/preconditions.ts";
import { type CanvasTool, defineTool, toolIdSchema } from "../../tools/tool.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Reads the local file system, so only `gesso mcp` offers this tool, and never the HTTP server. */
export function createInsertImageFileTool(allowedDirectories: string[]): CanvasTool {
  return defineTool({
    name: "insert_image_file",
    description: `Uploads an image file and inserts it as a node. Allowed directories: ${allowedDirectories.join(", ")}.`,
    fields: {
      path: z.string().min(1).max(4096).describe("Absolute, or relative to the first directory."),
      targetSlotId: toolIdSchema.optional().describe("The slot to fill."),
      revisionOf: toolIdSchema.optional().describe("The node that this image revises."),
      anchorNodeId: toolIdSchema.optional().describe("Placement anchor node."),
      title: z.string().max(2000).optional().describe("Defaults to the file name."),
    },
    effect: "add",
    tier: "low",
    isAvailable: ({ upload, operations }) => upload && operations.length > 0,
    run: ({ path, targetSlotId, revisionOf, anchorNodeId, title }, session, call) =>
      submitPlan(session, call, async () => {
        const insertOperation = revisionOf ? "append_revision" : "insert_beside";
        const operation = targetSlotId ? "fill_slot" : insertOperation;
        assertOperationAllowed(session, operation);
        const file = {
          bytes: await readAllowedImage(allowedDirectories, path),
          contentType: "image/*",
        };
        const name = title ?? basename(path, extname(path));
        const mediaItems = await uploadGeneratedMedia(session, call, [
          { file, type: "image", title: name, metadata: {} },
        ]);
        const sourceNodeIds = revisionOf && [revisionOf];
        return { operation, mediaItems, targetSlotId, anchorNodeId, sourceNodeIds };
      }),
  });
}

async function readAllowedImage(
  allowedDirectories: string[],
  requestedPath: string,
): Promise<Buffer> {
  // Resolve symlinks before the containment check. A disallowed path is reported as not found.
  const path = await realpath(resolve(allowedDirectories[0] ?? "", requestedPath)).catch(
    () => undefined,
  );
  const realDirectories = await Promise.all(
    allowedDirectories.map((directory) => realpath(directory)),
  );
  const stats =
    path && realDirectories.some((root) => isInsideDirectory(root, path))
      ? await stat(path)
      : undefined;
  if (!path || !stats?.isFile()) {
    throw createFieldError(
      ["path"],
      `"${requestedPath}" is not a file in the allowed directories: ${allowedDirectories.join(", ")}`,
    );
  }
  if (stats.size > MAX_FILE_BYTES)
    throw createFieldError(
      ["path"],
      `"${requestedPath}" has ${stats.size} bytes, which exceeds the maximum of ${MAX_FILE_BYTES}`,
      "too_large",
    );
  const bytes = await readFile(path);
  // Validate before uploading, so that non-image files are never sent to the server.
  await sharp(bytes)
    .metadata()
    .catch(() => {
      throw createFieldError(["path"], `"${requestedPath}" is not a supported image file`);
    });
  return bytes;
}

function isInsideDirectory(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}
