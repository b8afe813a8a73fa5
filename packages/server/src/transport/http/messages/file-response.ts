import { Readable } from "node:stream";
import type { HonoRequest } from "hono";
import { combineRanges, parse as parseRange } from "range-parser";
import type { AssetFile } from "../../../services/assets/read-asset.ts";
import type { ByteRange } from "../../../storage/blobs/asset-store.ts";

/** For user content: even when opened in its own tab, it has no origin and can run no script. */
export const SANDBOX_HEADERS = {
  "Content-Security-Policy":
    "sandbox; default-src 'none'; img-src data:; media-src 'self'; font-src data:; style-src 'unsafe-inline'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
};

/** Responds to a GET or HEAD of `file`, with support for conditional and range requests. */
export async function createFileResponse(
  request: HonoRequest,
  file: AssetFile,
  downloadName: string | undefined,
): Promise<Response> {
  const { name, sizeBytes, contentType, inline } = file;
  const etag = `"${name}"`;
  const headers: Record<string, string> = {
    ...SANDBOX_HEADERS,
    ETag: etag,
    // Browsers may cache the content but must revalidate, since the user can lose access.
    "Cache-Control": "private, no-cache",
    "Accept-Ranges": "bytes",
    "Cross-Origin-Resource-Policy": "cross-origin",
  };
  if (request.header("if-none-match")?.includes(etag)) {
    return new Response(null, { status: 304, headers });
  }
  const isRangeApplicable = (request.header("if-range") ?? etag) === etag;
  const range = isRangeApplicable ? parseRangeHeader(request, sizeBytes) : undefined;
  if (range === "unsatisfiable") {
    return new Response(null, {
      status: 416,
      headers: { ...headers, "Content-Range": `bytes */${sizeBytes}` },
    });
  }
  headers["Content-Type"] = contentType;
  headers["Content-Length"] = String(range ? range.end - range.start + 1 : sizeBytes);
  if (range) headers["Content-Range"] = `bytes ${range.start}-${range.end}/${sizeBytes}`;
  if (downloadName || !inline)
    headers["Content-Disposition"] = formatAttachmentHeader(downloadName || name);
  const init = { status: range ? 206 : 200, headers };
  if (request.method === "HEAD") return new Response(null, init);
  return new Response(Readable.toWeb(await file.createStream(range)) as ReadableStream, init);
}

/** The bit of range-parser's result code that marks a syntax error. */
const MALFORMED_RANGE = 1;

/** Ignores a Range header that is malformed, has another unit or has several disjoint ranges. */
function parseRangeHeader(
  request: HonoRequest,
  sizeBytes: number,
): ByteRange | "unsatisfiable" | undefined {
  const { code, type, ranges } = parseRange(sizeBytes, request.header("range") ?? "");
  if (type !== "bytes" || code & MALFORMED_RANGE) return undefined;
  if (!ranges.length) return "unsatisfiable";
  const [range, ...otherRanges] = combineRanges(ranges);
  return otherRanges.length ? undefined : range;
}

export function formatAttachmentHeader(fileName: string): string {
  const encodedName = encodeURIComponent(fileName.toWellFormed()).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return `attachment; filename*=UTF-8''${encodedName}`;
}
