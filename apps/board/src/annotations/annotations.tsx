import {
  type Annotation,
  type CanvasNode,
  getAnnotations,
  getNoteAnnotationId,
  type Point,
  textField,
} from "@gesso/canvas-doc";
import type { NewAnnotation } from "@gesso/client-adapter";
import { X } from "lucide-react";
import { type PointerEvent, useState } from "react";
import { useMessages } from "../i18n/messages.ts";
import { type AnnotationTool, useBoard, useUiState } from "../state/board.ts";
import { InlineField } from "../ui/inline-field.tsx";
import { runWithErrorToast } from "../ui/toasts.tsx";
import { AnnotationMarker } from "./annotation-marker.tsx";
import { createAnnotationFromStroke, getAnnotationShape } from "./shapes.ts";

/** Returns the annotations of `node` except its note, which the details panel displays. */
const getDrawnAnnotations = (node: CanvasNode): Annotation[] =>
  getAnnotations(node).filter(({ id }) => id !== getNoteAnnotationId(node.id));

export function Annotations({ node }: { node: CanvasNode }) {
  const editMode = useUiState(
    ({ editTarget }) => editTarget?.nodeId === node.id && editTarget.mode,
  );
  if (editMode && editMode !== "title" && editMode !== "text")
    return <AnnotationEditor node={node} tool={editMode} />;
  const markers = getDrawnAnnotations(node).map((annotation) => (
    <AnnotationMarker key={annotation.id} shape={getAnnotationShape(annotation)}>
      {textField(annotation, "text")}
    </AnnotationMarker>
  ));
  return markers.length > 0 && <div className="annotation-layer">{markers}</div>;
}

function toNormalizedPoint({ clientX, clientY, currentTarget }: PointerEvent): Point {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const clampAndRound = (fraction: number): number =>
    Math.round(Math.min(1, Math.max(0, fraction)) * 1000) / 1000;
  return { x: clampAndRound((clientX - left) / width), y: clampAndRound((clientY - top) / height) };
}

function AnnotationEditor({ node, tool }: { node: CanvasNode; tool: AnnotationTool }) {
  const messages = useMessages();
  const { canvas } = useBoard();
  const [stroke, setStroke] = useState<{ from: Point; to: Point }>();
  const [pendingComment, setPendingComment] = useState<NewAnnotation>();
  const [editedAnnotationId, setEditedAnnotationId] = useState<string>();

  function startStroke(event: PointerEvent): void {
    if (event.target !== event.currentTarget || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setStroke({ from: toNormalizedPoint(event), to: toNormalizedPoint(event) });
  }
  function finishStroke(): void {
    if (!stroke) return;
    const annotation = createAnnotationFromStroke(tool, stroke.from, stroke.to);
    setStroke(undefined);
    // Defer writing a `text-note` until it has text, so an accidental click creates no annotation.
    if (annotation.type === "text-note") setPendingComment(annotation);
    else void runWithErrorToast(() => setEditedAnnotationId(canvas.annotate(node.id, annotation)));
  }
  function commitAnnotationText(annotation: NewAnnotation, text = annotation.text): void {
    setEditedAnnotationId(undefined);
    setPendingComment(undefined);
    if ((text ?? "") !== (annotation.text ?? "")) canvas.annotate(node.id, { ...annotation, text });
  }

  return (
    <div
      className="annotation-layer annotation-editor nodrag nopan"
      onPointerDown={startStroke}
      onPointerMove={(event) => stroke && setStroke({ ...stroke, to: toNormalizedPoint(event) })}
      onPointerUp={finishStroke}
    >
      {getDrawnAnnotations(node).map((annotation) => {
        const { id } = annotation;
        const text = textField(annotation, "text") ?? "";
        return (
          <AnnotationMarker key={id} shape={getAnnotationShape(annotation)}>
            {editedAnnotationId === id ? (
              <InlineField
                label={messages.annotationPlaceholder}
                value={text}
                onFinish={(newText) => commitAnnotationText(annotation, newText)}
              />
            ) : (
              <>
                <button type="button" onClick={() => setEditedAnnotationId(id)}>
                  {text || messages.annotationPlaceholder}
                </button>
                <button
                  type="button"
                  aria-label={messages.removeAnnotation}
                  onClick={() => runWithErrorToast(() => canvas.removeAnnotation(node.id, id))}
                >
                  <X />
                </button>
              </>
            )}
          </AnnotationMarker>
        );
      })}
      {pendingComment && (
        <AnnotationMarker shape={getAnnotationShape(pendingComment)}>
          <InlineField
            label={messages.annotationPlaceholder}
            value=""
            onFinish={(text) => commitAnnotationText(pendingComment, text)}
          />
        </AnnotationMarker>
      )}
      {stroke && (
        <AnnotationMarker
          shape={getAnnotationShape(createAnnotationFromStroke(tool, stroke.from, stroke.to))}
        />
      )}
    </div>
  );
}
