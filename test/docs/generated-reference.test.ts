import { readFileSync } from "node:fs";
import { PLAN_OPERATIONS } from "@gesso/ops";
import { expect, test } from "vitest";
import { z } from "zod";
import { startTestServer } from "../support/server.ts";

// `pnpm reference` regenerates these sections of the docs.

const formatRow = (...cells) =>
  `| ${cells.map((cell) => String(cell ?? "").replaceAll("|", "\\|")).join(" | ")} |`;
const formatTable = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => formatRow(...cells)).join("\n");

function expectSection(file, name, content) {
  const sectionPattern = new RegExp(`(<!-- ${name} -->\n).*?(<!-- end -->)`, "s");
  const text = readFileSync(file, "utf8");
  expect(text).toMatch(sectionPattern);
  return expect(
    text.replace(sectionPattern, (_, start, end) => `${start}${content}\n${end}`),
  ).toMatchFileSnapshot(`../../${file}`);
}

function formatSchemaType(schema) {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.type === "array")
    return schema.items.properties
      ? "list of objects"
      : `list of ${formatSchemaType(schema.items)}`;
  const keys = Object.keys(schema.properties ?? {}).map((key) =>
    schema.required?.includes(key) ? key : `${key}?`,
  );
  return keys.length ? `\`{${keys.join(", ")}}\`` : schema.type;
}

function describeOperation({ name, description, fields, contract }) {
  const { properties, required = [] } = z.toJSONSchema(z.object(fields), { io: "input" });
  const rows = Object.entries(properties).map(([key, schema]) => [
    required.includes(key) ? `**\`${key}\`**` : `\`${key}\``,
    formatSchemaType(schema),
    [schema.description, schema.default && `\`${schema.default}\` by default.`]
      .filter(Boolean)
      .join(" "),
  ]);
  const { tier, approvalMode, sideEffect, dataClass } = contract;
  const contractSummary = `Lowest tier: ${tier}. Approval: ${approvalMode}. Side effect: \`${sideEffect}\`. Data: \`${dataClass}\`.`;
  return [
    `### \`${name}\``,
    description,
    contractSummary,
    formatTable(["field", "type", "description"], rows),
  ].join("\n\n");
}

test("the operation reference matches the registry", async () => {
  await expectSection(
    "docs/plans.md",
    "operations",
    PLAN_OPERATIONS.map(describeOperation).join("\n\n"),
  );
});

test("the route table matches the OpenAPI document", async () => {
  const { paths } = await (await fetch(`${(await startTestServer()).url}/openapi.json`)).json();
  const rows = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary }]) => [
      `\`${method.toUpperCase()} ${path.replace("/api/canvas/{id}/", "…/")}\``,
      summary,
    ]),
  );
  await expectSection("docs/protocol.md", "routes", formatTable(["request", "description"], rows));
});
