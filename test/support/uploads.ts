/** Uploads `bytes` to the canvas `board`. The result is `{status, data}` or `{status, error}`. */
export async function uploadBytes(server, token, bytes) {
  const response = await fetch(`${server.url}/api/canvas/board/assets`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: bytes,
  });
  return { status: response.status, ...(await response.json()) };
}

export async function downloadBytes(server, token, path) {
  const response = await fetch(server.url + path, {
    headers: { authorization: `Bearer ${token}` },
  });
  return { status: response.status, bytes: Buffer.from(await response.arrayBuffer()) };
}
