export {
  type CanvasData,
  type CanvasDataInput,
  omitAbsolutePosition,
  parseCanvasData,
  parseCanvasDataIncrementally,
  toCanvasData,
} from "./canvas-data/canvas-data.ts";
export { loadCanvasData, loadCanvasDataIncrementally } from "./canvas-data/load-canvas-data.ts";
export { putCanvasDataIncrementally } from "./canvas-data/put-canvas-data.ts";
export { putNode } from "./canvas-data/put-node.ts";
export {
  mergeCanvasDataIncrementally,
  parseDataPath,
  type RebaseOptions,
  rebaseCanvasData,
} from "./canvas-data/rebase.ts";
export {
  type ExportFormat,
  readCanvasFile,
  readCanvasFileIncrementally,
  writeCanvasFile,
  writeCanvasFileIncrementally,
} from "./files/canvas-file.ts";
export { type JsonLine, splitJsonLines } from "./files/json-lines.ts";
export { findMediaFields, type MediaField } from "./files/media-fields.ts";
export { type CanvasReadOptions, readCanvasData } from "./formats/canvas-data/read.ts";
export {
  createImportWarning,
  createMissingFileWarnings,
  IMPORT_FORMATS,
  type ImportedCanvas,
  type ImportFormat,
  type ImportWarning,
} from "./formats/imported-canvas.ts";
export { parseJsonFile } from "./formats/json-file.ts";
export {
  listCustomRoots,
  type SkippedRoots,
  summarizeSkippedRoots,
} from "./layout/custom-roots.ts";
export type { EntryRef } from "./layout/entry-keys.ts";
export {
  type Field,
  isWithinField,
  NOTE_FIELD,
  parseFieldPath,
  ROOT_FIELD,
  readField,
  readString,
  resolveFieldPath,
  TEXT_FIELD,
  toDataField,
  toMetadataField,
  withField,
} from "./layout/fields.ts";
export type { EntityRef } from "./layout/merge-rules.ts";
export { getContainerKind, isBuiltInTextField, pickProperties } from "./layout/merge-rules.ts";
export { diffText, type TextEdit } from "./merge/text-diff.ts";
export { mergeEntity } from "./merge/three-way-merge.ts";
export {
  assignContents,
  getAncestorIds,
  getParent,
  includeContents,
  includeDescendants,
  omitContents,
} from "./read/containment.ts";
export { detachNode, getAbsolutePosition, placeNodes, sortParentsFirst } from "./read/hierarchy.ts";
export {
  type CanvasChange,
  type CanvasModel,
  type InvalidEntry,
  readCanvas,
} from "./read/model.ts";
export { SpatialIndex } from "./read/spatial-index.ts";
export { type CanvasView, lookupExisting } from "./read/view.ts";
export { ConflictDetector, type LostWrite } from "./reconcile/conflict-detector.ts";
export type { UpdateSender } from "./reconcile/entry-versions.ts";
export { UpdateReconciler } from "./reconcile/update-reconciler.ts";
export { Redactor } from "./redact/redactor.ts";
export { runAndRepublish } from "./redact/republisher.ts";
export { formatEntityKey, getVisibility } from "./redact/visibility.ts";
export {
  ANNOTATION_TYPES,
  type Annotation,
  getAnnotations,
  getNoteAnnotationId,
  reparentAnnotation,
} from "./values/annotation.ts";
export { toCssColor } from "./values/color.ts";
export type { Conflict } from "./values/conflict.ts";
export {
  type CanvasEdge,
  createRelationEdge,
  type EdgeRelation,
  getEdgeLabel,
  getEdgeRelation,
} from "./values/edge.ts";
export { computeEdgePorts, type EdgePort } from "./values/edge-ports.ts";
export {
  addPoints,
  computeBounds,
  containsRect,
  getNodeRect,
  getRectCenter,
  getVisibleRect,
  inflateRect,
  overlapsRect,
  type Point,
  type Rect,
  type Size,
  subtractPoints,
  type Viewport,
} from "./values/geometry.ts";
export {
  type IncrementalTask,
  mapIncrementally,
  runToCompletion,
} from "./values/incremental-task.ts";
export {
  catchInputError,
  type FieldPath,
  formatPath,
  InputError,
  type PathError,
  withErrorPath,
  withErrorPathIncrementally,
} from "./values/input-error.ts";
export {
  assertWithinValueLimit,
  copyJson,
  getOwnProperty,
  hashJson,
  isEqualJson,
  isObject,
  type Json,
  type JsonObject,
  MAX_VALUE_BYTES,
  toJsonObject,
} from "./values/json.ts";
export {
  type CanvasNode,
  DEFAULT_NODE_TYPE,
  getDefaultNodeSize,
  getNodeMetadata,
  getParentId,
  inferNodeSize,
  isGroup,
  LOCAL_STATE_KEYS,
  type NodeData,
  type NodeInput,
  type NodeType,
  textField,
  withParentId,
} from "./values/node.ts";
export {
  type Actor,
  createEmptyEffect,
  isSameActor,
  type PlanEffect,
  type PlanOrigin,
  type Receipt,
} from "./values/receipt.ts";
export {
  applySlotLeaseExpiry,
  FILL_POLICIES,
  isSlot,
  readSlot,
  SLOT_SOURCES,
  SLOT_STATUSES,
  SLOT_TYPES,
  type Slot,
} from "./values/slot.ts";
export { measureEncodedBytes } from "./values/value-size.ts";
export {
  assignStackIndexes,
  compareStrings,
  compareZOrder,
  isStackIndex,
} from "./values/z-order.ts";
export { applyWrites, type DocumentWrite } from "./write/apply-writes.ts";
export {
  type Change,
  type FieldChange,
  getChangedNodeId,
  omitCreatedValues,
} from "./write/change.ts";
export { CanvasDraft, type NamedTextPredicate } from "./write/draft.ts";
export type { EntryWrite } from "./write/entry-writer.ts";
export {
  findEmptyParent,
  getEditedField,
  listNodeEdits,
  withEditValue,
} from "./write/field-changes.ts";
export {
  expandGeometries,
  type Geometry,
  mergeGeometries,
  setAbsolutePositions,
  setGeometries,
  setNodeParent,
} from "./write/geometry-changes.ts";
export { GeometryPreview } from "./write/geometry-preview.ts";
export { alignSize } from "./write/node-size.ts";
export { applyTextEdits, ensureSharedText } from "./write/shared-text.ts";
export { type SkippedChange, undoChanges } from "./write/undo.ts";
export {
  type ApplicableUpdate,
  findMissingDependency,
  getApplicableUpdate,
  isCausallyReady,
} from "./yjs/causal-readiness.ts";
export {
  type DeleteSet,
  decodeUpdateContents,
  getEndClock,
  type StateVector,
  type Struct,
  type UpdateContents,
} from "./yjs/structs.ts";
