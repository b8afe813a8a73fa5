import { expect, test } from "vitest";
import { useServices } from "../support/cluster.ts";
import { createExampleRunner, readExamples } from "../support/doc-examples.ts";
import { startPostgres, startRedis, startS3 } from "../support/external-services.ts";
import { SECRET } from "../support/http.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis, s3: startS3 });

test.each(["PostgreSQL", "S3"])(
  "the cluster example of the server reference starts a ready server, with assets in %s",
  async (assetStorage) => {
    const { endpoint, credentials } = services.s3;
    const example = readExamples("docs/server.md").find(({ text }) =>
      text.includes("connectRedis("),
    );
    const variables = {
      secret: SECRET,
      databaseUrl: await services.postgres.createDatabase(),
      redisUrl: services.redis.url,
      s3Options: assetStorage === "S3" && { url: "s3://gesso/docs/", endpoint, credentials },
    };
    expect.assertions(1);
    await createExampleRunner(example).runCode({ variables });
  },
);
