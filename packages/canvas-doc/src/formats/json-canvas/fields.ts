import { toCssColor } from "../../values/color.ts";
import { getOwnProperty, type Json, type JsonObject } from "../../values/json.ts";

// The conversion is lossless in both directions. Fields that JSON Canvas lacks are exported in the
// extension field `gesso`, and unrecognized JSON Canvas fields are imported into `data.jsonCanvas`.

/** A field that both formats have. A value that fails `isValid` is left unmapped. */
type FieldMapping = [
  fileKey: string,
  dataKey: string,
  isValid: (value: Json | undefined) => boolean,
];

const isString = (value: unknown): boolean => typeof value === "string";
const createIdentityMapping = (name: string, isValid: FieldMapping[2] = isString): FieldMapping => [
  name,
  name,
  isValid,
];
const createEnumValidator =
  (...choices: unknown[]): FieldMapping[2] =>
  (value) =>
    choices.includes(value);

const COLOR_MAPPING = createIdentityMapping("color", (value) => toCssColor(value) !== undefined);
const isSide = createEnumValidator("top", "right", "bottom", "left");
const isEndShape = createEnumValidator("none", "arrow");

const NODE_MAPPINGS_BY_TYPE: Record<string, FieldMapping[]> = {
  text: [createIdentityMapping("text")],
  file: [createIdentityMapping("file"), createIdentityMapping("subpath")],
  link: [createIdentityMapping("url")],
  group: [
    ["label", "title", isString],
    createIdentityMapping("background"),
    createIdentityMapping("backgroundStyle"),
  ],
};

export const isJsonCanvasNodeType = (type: string): boolean =>
  Object.hasOwn(NODE_MAPPINGS_BY_TYPE, type);

/** Returns the mappings between a JSON Canvas node of `fileType` and a Gesso node of `nodeType`. */
export function getNodeFieldMappings(fileType: string, nodeType: string): FieldMapping[] {
  if (fileType === "group" && nodeType === "agent-slot")
    return [createIdentityMapping("label"), COLOR_MAPPING];
  return [
    ...(isJsonCanvasNodeType(fileType) ? (NODE_MAPPINGS_BY_TYPE[fileType] as FieldMapping[]) : []),
    COLOR_MAPPING,
  ];
}

export const EDGE_FIELD_MAPPINGS = [
  createIdentityMapping("fromSide", isSide),
  createIdentityMapping("fromEnd", isEndShape),
  createIdentityMapping("toSide", isSide),
  createIdentityMapping("toEnd", isEndShape),
  COLOR_MAPPING,
  createIdentityMapping("label"),
];

/** Splits `object` into the fields in `mappings`, renamed for `direction`, and all other fields. */
export function partitionFields(
  object: JsonObject,
  mappings: FieldMapping[],
  direction: "import" | "export",
): [mappedFields: JsonObject, unmappedFields: JsonObject] {
  const [mappedFields, unmappedFields]: [JsonObject, JsonObject] = [{}, { ...object }];
  for (const [fileKey, dataKey, isValid] of mappings) {
    const [sourceKey, targetKey] = direction === "import" ? [fileKey, dataKey] : [dataKey, fileKey];
    if (!isValid(getOwnProperty(object, sourceKey))) continue;
    mappedFields[targetKey] = object[sourceKey];
    delete unmappedFields[sourceKey];
  }
  return [mappedFields, unmappedFields];
}

/** Returns `{[key]: object}`, or `{}` if `object` has no keys. The result is meant to be spread. */
export function wrapIfNotEmpty(key: string, object: JsonObject): JsonObject {
  return Object.keys(object).length ? { [key]: object } : {};
}
