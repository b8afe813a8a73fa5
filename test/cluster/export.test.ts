import { randomBytes } from "node:crypto";
import { createClient } from "@gesso/client-adapter";
import { openS3Assets } from "@gesso/server";
import { expect, test } from "vitest";
import { startClusterServer, useServices } from "../support/cluster.ts";
import { startPostgres, startS3 } from "../support/external-services.ts";
import { buildImageNode } from "../support/samples.ts";

const services = useServices({ postgres: startPostgres, s3: startS3 });

test.each(["PostgreSQL", "S3"])(
  "an export inlines every byte of the assets in %s",
  async (kind) => {
    const { endpoint, credentials } = services.s3;
    const server = await startClusterServer({
      url: await services.postgres.createDatabase(),
      ...(kind === "S3" && {
        assets: await openS3Assets({ url: "s3://gesso/export/", endpoint, credentials }),
      }),
    });
    const owner = await server.createClient("owner");
    await owner.post("/api/canvas", { id: "board" });
    const board = createClient({ url: server.url, token: owner.token }).canvas("board");
    // The sizes cover each base64 padding, and files that are fully buffered before they are read.
    const contents = [99, 100, 101, 20_000, 3_000_001].map((bytes) =>
      Buffer.concat([Buffer.from("blob"), randomBytes(bytes - 4)]),
    );
    const assets = await Promise.all(contents.map((content) => board.upload(content)));
    const nodes = assets.map(({ url }, index) => buildImageNode(`n${index}`, 0, 0, { url }));
    await board.importFile(JSON.stringify({ nodes }));

    const file = await (await board.http.raw("GET", "/export")).json();
    const inlinedContents = file.nodes.map(({ data }) =>
      Buffer.from(data.url.split(",")[1], "base64"),
    );
    expect(inlinedContents.map(({ length }) => length)).toEqual(
      contents.map(({ length }) => length),
    );
    expect(Buffer.concat(inlinedContents).equals(Buffer.concat(contents))).toBe(true);
  },
);
