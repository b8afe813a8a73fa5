// Hocuspocus with the SQLite extension, configured as in its guide. It does not authenticate.
import { SQLite } from "@hocuspocus/extension-sqlite";
import { Server } from "@hocuspocus/server";

const [directory, port, flushDelay] = process.argv.slice(2);
await new Server({
  address: "127.0.0.1",
  port: Number(port),
  quiet: true,
  flushDelay: Number(flushDelay),
  extensions: [new SQLite({ database: `${directory}/hocuspocus.db` })],
}).listen();
