import type { Readable } from "node:stream";

/** Yields the content of `body` in buffers of `partBytes`. Only the last one can be smaller. */
export async function* splitIntoParts(body: Readable, partBytes: number): AsyncGenerator<Buffer> {
  let chunks: Buffer[] = [];
  let bufferedBytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bufferedBytes += chunk.length;
    if (bufferedBytes < partBytes) continue;
    let buffered = Buffer.concat(chunks);
    for (; buffered.length >= partBytes; buffered = buffered.subarray(partBytes))
      yield buffered.subarray(0, partBytes);
    chunks = [Buffer.from(buffered)];
    bufferedBytes = buffered.length;
  }
  if (bufferedBytes) yield Buffer.concat(chunks);
}
