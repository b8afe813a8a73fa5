import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { GessoError } from "@gesso/protocol";
import { assertStringOption } from "../../common/options.ts";
import type { AssetStore, ByteRange } from "./asset-store.ts";
import { splitIntoParts } from "./split-into-parts.ts";

const DELETE_CONCURRENCY = 32;
const MAX_ATTEMPTS = 5;
/** The SDK retries a buffer but not a stream, so uploads are buffered in parts of S3's minimum size. */
const PART_BYTES = 5 * 1024 * 1024;
const TRANSIENT_ERROR_NAMES = new Set([
  "SlowDown",
  "RequestTimeout",
  "TimeoutError",
  "InternalError",
]);

export interface S3Options {
  /** `s3://bucket`, or `s3://bucket/prefix`. */
  url: string;
  /** The URL of an S3-compatible service. Defaults to Amazon S3. */
  endpoint?: string;
  /** Defaults to `AWS_REGION`, or to us-east-1 if that is unset. */
  region?: string;
  /** Defaults to the AWS SDK's credential provider chain. */
  credentials?: { accessKeyId: string; secretAccessKey: string };
}

/**
 * Opens an asset store in a bucket of an S3-compatible service. The bucket needs no public access.
 *
 * @param options The bucket URL and connection settings.
 */
export async function openS3Assets(options: S3Options): Promise<AssetStore> {
  assertStringOption(options, "url", "a string such as s3://bucket/prefix");
  const { url, endpoint, region = process.env.AWS_REGION || "us-east-1", credentials } = options;
  const [, Bucket, prefix] = /^s3:\/\/([^/]+)\/*(.*?)\/*$/.exec(url) ?? [];
  if (!Bucket)
    throw new Error(`S3 URL "${url}" has no bucket name. Use s3://bucket or s3://bucket/prefix.`);
  // Imported lazily, because the SDK is slow to load and most servers do not use it.
  const { S3, S3ServiceException, paginateListObjectsV2 } = await import("@aws-sdk/client-s3");
  const s3 = new S3({
    endpoint,
    region,
    credentials,
    maxAttempts: MAX_ATTEMPTS,
    forcePathStyle: endpoint !== undefined,
    // Some S3-compatible services reject the checksums that the SDK adds by default.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    // A streaming video holds its connection, so a socket limit would block other requests.
    requestHandler: {
      connectionTimeout: 10_000,
      socketTimeout: 120_000,
      httpAgent: { maxSockets: Infinity },
      httpsAgent: { maxSockets: Infinity },
    },
  });
  const formatObjectKey = (scope: string, name = ""): string =>
    `${prefix && `${prefix}/`}${scope}/${name}`;
  const ignoreNotFound = (error: unknown): undefined => {
    if (!(error instanceof S3ServiceException) || error.$metadata.httpStatusCode !== 404)
      throw error;
  };
  await s3.listObjectsV2({ Bucket, Prefix: prefix, MaxKeys: 1 }).catch((error) => {
    throw new Error(
      `Cannot list bucket ${url}: ${error.message || error.code}. Check the URL and credentials.`,
    );
  });

  // The outermost middleware, so it receives only the error of the last attempt.
  s3.middlewareStack.add((next) => (input) => next(input).catch(rethrowS3Error), {
    step: "initialize",
    priority: "high",
  });

  async function uploadMultipart(Key: string, body: Readable, isStored: () => Promise<boolean>) {
    let UploadId: string | undefined;
    try {
      const Parts: { PartNumber: number; ETag?: string }[] = [];
      for await (const Body of splitIntoParts(body, PART_BYTES)) {
        // Not before the loop, because `body` has no error listener until it is read.
        UploadId ??= (await s3.createMultipartUpload({ Bucket, Key })).UploadId;
        const PartNumber = Parts.length + 1;
        const { ETag } = await s3.uploadPart({ Bucket, Key, UploadId, PartNumber, Body });
        Parts.push({ PartNumber, ETag });
      }
      await s3
        .completeMultipartUpload({ Bucket, Key, UploadId, MultipartUpload: { Parts } })
        .catch(async (error) => {
          // If the response of a successful attempt is lost, the retry fails with NoSuchUpload.
          if (!(await isStored())) throw error;
        });
    } catch (error) {
      if (UploadId) await s3.abortMultipartUpload({ Bucket, Key, UploadId }).catch(() => {});
      throw error;
    }
  }

  /** The SDK does not retry a response body, so a failed one is resumed with a range request. */
  function createResumingStream(Key: string, initialBody: Readable, { start, end }: ByteRange) {
    let body = initialBody;
    async function* readChunks(): AsyncGenerator<Buffer> {
      for (let offset = start, attempt = 1; offset <= end; attempt++) {
        if (attempt > 1) {
          const Range = `bytes=${offset}-${end}`;
          body = (await s3.getObject({ Bucket, Key, Range })).Body as Readable;
        }
        try {
          for await (const chunk of body) {
            offset += chunk.length;
            attempt = 1;
            yield chunk;
          }
          return;
        } catch (error) {
          if (stream.destroyed || attempt === MAX_ATTEMPTS) rethrowS3Error(error);
        }
      }
    }
    const stream: Readable = Readable.from(readChunks(), { objectMode: false });
    return stream.once("close", () => body.destroy());
  }

  const store: AssetStore = {
    async put(scope, { name, bytes }, body) {
      const Key = formatObjectKey(scope, name);
      if (bytes <= PART_BYTES) await s3.putObject({ Bucket, Key, Body: await buffer(body) });
      else await uploadMultipart(Key, body, async () => (await store.size(scope, name)) === bytes);
    },
    size: async (scope, name) =>
      (await s3.headObject({ Bucket, Key: formatObjectKey(scope, name) }).catch(ignoreNotFound))
        ?.ContentLength,
    async get(scope, name, range) {
      const Range = range && `bytes=${range.start}-${range.end}`;
      const Key = formatObjectKey(scope, name);
      const file = await s3.getObject({ Bucket, Key, Range }).catch(ignoreNotFound);
      if (!file) return undefined;
      const fullRange = { start: 0, end: (file.ContentLength ?? Number.MAX_SAFE_INTEGER) - 1 };
      return createResumingStream(Key, file.Body as Readable, range ?? fullRange);
    },
    async *list(scope) {
      const Prefix = formatObjectKey(scope);
      for await (const page of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix })) {
        for (const { Key = "", Size = 0 } of page.Contents ?? [])
          yield { name: Key.slice(Prefix.length), bytes: Size };
      }
    },
    // Deletes objects individually: services disagree on the checksum that DeleteObjects requires.
    async removeAll(scope) {
      const names = await Array.fromAsync(store.list(scope), ({ name }) => name);
      const deleteObject = (name: string) =>
        s3.deleteObject({ Bucket, Key: formatObjectKey(scope, name) });
      while (names.length) await Promise.all(names.splice(-DELETE_CONCURRENCY).map(deleteObject));
    },
  };
  return store;
}

/** Rethrows throttling, a 5xx status and a network error as the retryable error `unavailable`. */
function rethrowS3Error(cause: unknown): never {
  const { name, code, $metadata } = cause as NodeJS.ErrnoException & {
    $metadata?: { httpStatusCode?: number };
  };
  const status = $metadata?.httpStatusCode ?? 0;
  const isNetworkError = /^E(?!RR_)[A-Z_]+$/.test(code ?? "");
  if (status < 500 && status !== 429 && !isNetworkError && !TRANSIENT_ERROR_NAMES.has(name))
    throw cause;
  const message = `The asset storage is unavailable (${code ?? name}). Retry the request.`;
  throw new GessoError("unavailable", message, undefined, { cause });
}
