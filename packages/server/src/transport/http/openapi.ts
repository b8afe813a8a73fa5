import { operationNameSchema, PLAN_OPERATIONS } from "@gesso/ops";
import {
  API_SCHEMAS,
  canvasDataInputSchema,
  type RouteContract,
  viewPlanSchema,
} from "@gesso/protocol";
import { z } from "zod";

const STATUS_DESCRIPTIONS: Record<string, string> = {
  200: "OK.",
  201: "Created.",
  202: "Pending approval. Nothing has changed yet.",
};

/** Named schemas, which become `components.schemas` and are referenced by `$ref`. */
class SchemaComponents {
  readonly #registry = z.registry<{ id: string }>();
  readonly #names = new Set<string>();

  /** Returns a `$ref` to `schema`, which is registered as `defaultName` if it has no name yet. */
  createReference(schema: z.ZodType, defaultName: string): { $ref: string } {
    const name = this.getName(schema) ?? defaultName;
    if (!this.#names.has(name)) {
      this.#names.add(name);
      this.#registry.add(schema, { id: name });
    }
    return { $ref: formatSchemaUri(name) };
  }

  getName(schema: z.ZodType): string | undefined {
    return this.#registry.get(schema)?.id;
  }

  toJsonSchemas(): Record<string, object> {
    // The "output" mode would forbid additional properties, which later versions can add.
    const { schemas } = z.toJSONSchema(this.#registry, { io: "input", uri: formatSchemaUri });
    return Object.fromEntries(
      Object.entries(schemas).map(([name, schema]) => [name, omitDocumentKeywords(schema)]),
    );
  }
}

export function buildOpenApiDocument(contracts: readonly RouteContract[]): object {
  const components = new SchemaComponents();
  for (const [name, schema] of Object.entries(API_SCHEMAS))
    components.createReference(schema, name);

  const paths: Record<string, Record<string, object>> = {};
  for (const contract of contracts) {
    const path = contract.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [contract.method]: buildOperation(contract, components) };
  }
  // The contracts leave these values to be validated by services, whose schemas are the real ones.
  const deferredSchemas = {
    CanvasDataInput: toJsonSchema(canvasDataInputSchema),
    CanvasOperationPlan: toJsonSchema(z.union(PLAN_OPERATIONS.map(({ schema }) => schema))),
    CanvasViewOperationPlan: toJsonSchema(viewPlanSchema),
    OperationName: toJsonSchema(operationNameSchema),
  } satisfies Partial<Record<keyof typeof API_SCHEMAS, object>>;
  return {
    openapi: "3.1.0",
    info: { title: "Gesso", version: "1" },
    security: [{ token: [] }],
    tags: [...new Set(contracts.flatMap(({ tags }) => tags))].map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", bearerFormat: "JWT" } },
      schemas: { ...components.toJsonSchemas(), ...deferredSchemas },
    },
  };
}

function buildOperation(contract: RouteContract, components: SchemaComponents): object {
  const { operationId, tags, summary, body, hasBinaryBody, isPublic } = contract;
  const typeName = operationId.charAt(0).toUpperCase() + operationId.slice(1);
  const toJsonContent = (schema: z.ZodType, defaultName: string) => ({
    "application/json": { schema: components.createReference(schema, defaultName) },
  });

  const responses: Record<string, object> = {};
  for (const [status, data] of Object.entries(contract.responses ?? {})) {
    const name = `${components.getName(data) ?? typeName + status}Response`;
    const content = toJsonContent(z.object({ success: z.literal(true), data }), name);
    responses[status] = { description: STATUS_DESCRIPTIONS[status], content };
  }
  if (contract.responseContentTypes) {
    const content = {};
    for (const type of contract.responseContentTypes) {
      const isJson = type === "application/json";
      Object.assign(content, isJson ? toJsonContent(z.unknown(), "JsonDocument") : { [type]: {} });
    }
    const headers = Object.entries(contract.responseHeaders ?? {}).map(([name, description]) => [
      name,
      { description, schema: { type: "string" } },
    ]);
    responses[200] = {
      description: "The content, without a `{success, data}` envelope.",
      headers: contract.responseHeaders && Object.fromEntries(headers),
      content,
    };
  }
  const failureSchema = z.object({ success: z.literal(false), error: API_SCHEMAS.ErrorBody });
  responses.default = {
    description: "A client error or an internal error.",
    content: toJsonContent(failureSchema, "Failure"),
  };

  return {
    operationId,
    tags,
    summary,
    security: isPublic && [],
    parameters: buildParameters(contract),
    requestBody: hasBinaryBody
      ? { content: { "*/*": {} } }
      : body && { content: toJsonContent(body, `${typeName}Request`) },
    responses,
  };
}

function buildParameters({ path, query = z.object() }: RouteContract): object[] {
  const pathParameters = path.matchAll(/:(\w+)/g).map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: "input" });
  const queryParameters = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    description: typeof schema === "object" ? schema.description : undefined,
    schema,
  }));
  return [...pathParameters, ...queryParameters];
}

function formatSchemaUri(name: string): string {
  return `#/components/schemas/${name}`;
}

function toJsonSchema(schema: z.ZodType): object {
  return omitDocumentKeywords(z.toJSONSchema(schema, { io: "input" }));
}

/** A component is not a standalone JSON Schema document: an `$id` would change its base URI. */
function omitDocumentKeywords(schema: z.core.JSONSchema.BaseSchema): object {
  const { $schema: _dialect, $id: _id, ...keywords } = schema;
  return keywords;
}
