import { connect, type Socket } from "node:net";
import { getSyncEndpoint } from "./client.ts";
import type { BenchmarkServer } from "./server-process.ts";
import { encodeMaskedFrame } from "./websocket-frame.ts";

/** Shared by all downloads. Allocating for each read would cost more than the server's work. */
const READ_BUFFER = Buffer.alloc(1024 * 1024);

/** Syncs canvas `id` over a raw socket, and resolves after `expectedBytes` without parsing them. */
export async function downloadCanvas(
  server: BenchmarkServer,
  id: string,
  expectedBytes: number,
): Promise<Socket> {
  const { port, path, handshakeFrames, step1Frame } = await getSyncEndpoint(server, id);
  return new Promise((resolve, reject) => {
    let receivedBytes = 0;
    const callback = (length: number): boolean => {
      // The first bytes are the HTTP upgrade response.
      if (!receivedBytes)
        socket.write(Buffer.concat([...handshakeFrames, step1Frame].map(encodeMaskedFrame)));
      receivedBytes += length;
      if (receivedBytes >= expectedBytes) resolve(socket);
      return true;
    };
    const socket = connect({
      host: "127.0.0.1",
      port,
      noDelay: true,
      onread: { buffer: READ_BUFFER, callback },
    }).on("error", reject);
    const headers = [
      "Host: 127.0.0.1",
      "Connection: Upgrade",
      "Upgrade: websocket",
      "Sec-WebSocket-Version: 13",
      `Sec-WebSocket-Key: ${"A".repeat(22)}==`,
    ];
    socket.write([`GET ${path} HTTP/1.1`, ...headers, "", ""].join("\r\n"));
  });
}
