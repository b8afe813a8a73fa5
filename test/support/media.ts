import sharp from "sharp";

export const createSolidImage = (background, width = 60, height = 40) =>
  sharp({ create: { width, height, channels: 3, background } });

export const createPng = (...args) =>
  createSolidImage(...args)
    .png()
    .toBuffer();

/** Returns `length` bytes: an MP4 `ftyp` box for type detection, then a repeating sequence. */
export const createMp4 = (length = 5000) =>
  Buffer.concat([
    Buffer.from("\0\0\0\x18ftypisom\0\0\x02\0isommp41", "latin1"),
    Buffer.from(Array.from({ length: length - 24 }, (_, index) => index % 251)),
  ]);

/** Calls `fetch` without JSON encoding, for a binary request or response body. */
export const sendRawRequest = (server, token, path, { headers, ...init } = {}) =>
  fetch(`${server.url}${path}`, {
    duplex: "half",
    ...init,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });

export async function postFile(server, { token }, path, body, headers) {
  const response = await sendRawRequest(server, token, path, { method: "POST", body, headers });
  return { status: response.status, ...(await response.json()) };
}

export const uploadAsset = (server, caller, body, headers) =>
  postFile(server, caller, "/api/canvas/board/assets", body, headers);

export const readResponseBytes = async (response) => Buffer.from(await response.arrayBuffer());
