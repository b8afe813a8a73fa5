import type { Point } from "@gesso/canvas-doc";
import { type ReactNode, useId } from "react";
import type { AnnotationShape } from "./shapes.ts";

const toPercentage = (fraction: number): string => `${fraction * 100}%`;
const toPositionStyle = ({ x, y }: Point) => ({ left: toPercentage(x), top: toPercentage(y) });

/** Renders `shape` as a box, an arrow or a pin, with `children` as its label. */
export function AnnotationMarker({
  shape,
  children,
}: {
  shape: AnnotationShape;
  children?: ReactNode;
}) {
  const { box, tip, tail, labelPosition } = shape;
  const arrowheadId = useId();
  const isLabelBelow = !!tip && !!tail && tail.y > tip.y;
  return (
    <>
      {box && (
        <i
          className="annotation-box"
          style={{
            ...toPositionStyle(box),
            width: toPercentage(box.width),
            height: toPercentage(box.height),
          }}
        />
      )}
      {tip && !tail && <i className="annotation-pin" style={toPositionStyle(tip)} />}
      {tip && tail && (
        <svg aria-hidden="true">
          <marker
            id={arrowheadId}
            viewBox="0 0 10 10"
            refX="8"
            refY="5"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0 0 10 5 0 10z" />
          </marker>
          <line
            x1={toPercentage(tail.x)}
            y1={toPercentage(tail.y)}
            x2={toPercentage(tip.x)}
            y2={toPercentage(tip.y)}
            markerEnd={`url(#${arrowheadId})`}
          />
        </svg>
      )}
      {children && (
        <div
          className="annotation-label"
          data-below={isLabelBelow}
          data-align-right={labelPosition.x > 0.6}
          style={toPositionStyle(labelPosition)}
        >
          {children}
        </div>
      )}
    </>
  );
}
