import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request as createRequest, createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { openS3Assets } from "@gesso/server";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { useServices } from "../support/cluster.ts";
import { startS3 } from "../support/external-services.ts";
import { createTestCanvas } from "../support/server.ts";
import { downloadBytes, uploadBytes } from "../support/uploads.ts";

const services = useServices({ s3: startS3 });
const MULTIPART_BYTES = 9 * 1024 * 1024;

const createErrorFault = (status, code) => async (request, response) => {
  await buffer(request);
  response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
};
const FAULTS = {
  SlowDown: createErrorFault(503, "SlowDown"),
  "a 500": createErrorFault(500, "InternalError"),
  "a dropped request": (request) => request.socket.destroy(),
  /** S3 has executed the request, and half of the response body arrives. */
  async "a dropped response"(request, response) {
    const upstream = await forwardRequest(request);
    const body = await buffer(upstream);
    if (!body.length) return request.socket.destroy();
    response.writeHead(upstream.statusCode, upstream.headers);
    response.write(body.subarray(0, body.length / 2), () => request.socket.destroy());
  },
};

async function forwardRequest(request) {
  const { method, headers, url } = request;
  const upstreamRequest = createRequest(services.s3.endpoint + url, { method, headers });
  return (await once(request.pipe(upstreamRequest), "response"))[0];
}

/** Opens a bucket through a proxy, which applies the fault that `proxy.selectFault` returns. */
async function openProxiedBucket() {
  const proxy = { selectFault: () => undefined, faultCount: 0 };
  const server = createServer(async (request, response) => {
    const fault = proxy.selectFault(request);
    if (fault) {
      proxy.faultCount++;
      return fault(request, response);
    }
    const upstream = await forwardRequest(request);
    upstream.pipe(response.writeHead(upstream.statusCode, upstream.headers));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const prefix = randomBytes(8).toString("hex");
  const assets = await openS3Assets({
    url: `s3://gesso/${prefix}`,
    endpoint: `http://127.0.0.1:${server.address().port}`,
    credentials: services.s3.credentials,
  });
  return { proxy, assets, prefix };
}

/** Selects `fault` for the first request with each method and URL. */
function failFirstAttempts(fault) {
  const seenRequests = new Set();
  return ({ method, url }) =>
    seenRequests.size < seenRequests.add(`${method} ${url}`).size ? fault : undefined;
}

test.each(Object.keys(FAULTS))("uploads, reads, lists and deletes survive %s", async (name) => {
  const { proxy, assets } = await openProxiedBucket();
  const { server, owner } = await createTestCanvas({ assets });
  proxy.selectFault = failFirstAttempts(FAULTS[name]);
  const image = await sharp(randomBytes(600 * 600), {
    raw: { width: 600, height: 600, channels: 1 },
  })
    .png()
    .toBuffer();
  const urls = [];
  for (const bytes of [image, Buffer.concat([Buffer.alloc(64), randomBytes(MULTIPART_BYTES)])]) {
    const upload = await uploadBytes(server, owner.token, bytes);
    expect(upload).toMatchObject({ status: 201 });
    urls.push(upload.data.url);
    expect((await downloadBytes(server, owner.token, upload.data.url)).bytes.equals(bytes)).toBe(
      true,
    );
  }
  const thumbnail = await downloadBytes(server, owner.token, `${urls[0]}?size=128`);
  expect(await sharp(thumbnail.bytes).metadata()).toMatchObject({ format: "webp", width: 128 });

  const bytes = randomBytes(100_000);
  await assets.put("scope", { name: "a.bin", bytes: bytes.length }, Readable.from([bytes]));
  const range = await buffer(await assets.get("scope", "a.bin", { start: 10, end: 90_000 }));
  expect(range.equals(bytes.subarray(10, 90_001))).toBe(true);
  expect(await Array.fromAsync(assets.list("scope"))).toEqual([{ name: "a.bin", bytes: 100_000 }]);
  await assets.removeAll("scope");
  expect(await assets.size("scope", "a.bin")).toBeUndefined();
  expect(proxy.faultCount).toBeGreaterThan(10);
});

test.each(["a 500", "a dropped request"])("%s that persists is a retryable 503", async (name) => {
  const { proxy, assets, prefix } = await openProxiedBucket();
  const { server, owner } = await createTestCanvas({ assets });
  const files = [Buffer.alloc(100, 1), Buffer.alloc(MULTIPART_BYTES, 1)];
  const uploadFiles = () =>
    Promise.all(files.map((file) => uploadBytes(server, owner.token, file)));
  const error = { code: "unavailable", retryable: true };
  proxy.selectFault = ({ method }) => (method === "PUT" ? FAULTS[name] : undefined);
  expect(await uploadFiles()).toMatchObject(Array(2).fill({ status: 503, error }));
  const { Uploads = [] } = await services.s3.client.listMultipartUploads({ Bucket: "gesso" });
  expect(Uploads.filter(({ Key }) => Key.startsWith(prefix))).toEqual([]);

  proxy.selectFault = () => FAULTS[name];
  const operations = [
    assets.size("scope", "a.bin"),
    assets.get("scope", "a.bin"),
    Array.fromAsync(assets.list("scope")),
    assets.removeAll("scope"),
  ];
  expect(await Promise.allSettled(operations)).toMatchObject(Array(4).fill({ reason: error }));

  proxy.selectFault = () => undefined;
  expect(await uploadFiles()).toMatchObject([{ status: 201 }, { status: 201 }]);
});
