import { expect, test } from "vitest";
import { computeEdgePorts } from "./edge-ports.ts";

const createRect = (x, y, width = 100) => ({ x, y, width, height: 40 });
const getEndpoints = (data, targetRect, sourceRect = createRect(0, 0)) => {
  const { start, end, hasExplicitSides } = computeEdgePorts(
    { id: "e", source: "a", target: "b", data },
    sourceRect,
    targetRect,
  );
  return [start.position.x, start.position.y, end.position.x, end.position.y, hasExplicitSides];
};

test("an edge uses fromSide and toSide, and defaults to the sides on the axis with the larger gap", () => {
  expect(getEndpoints({}, createRect(300, 10))).toEqual([100, 20, 300, 30, false]);
  expect(getEndpoints({}, createRect(-300, 10))).toEqual([0, 20, -200, 30, false]);
  expect(getEndpoints({}, createRect(800, -100), createRect(0, 0, 1000))).toEqual([
    500,
    0,
    850,
    -60,
    false,
  ]);
  expect(getEndpoints({ fromSide: "top", toSide: "up" }, createRect(300, 0))).toEqual([
    50,
    0,
    300,
    20,
    false,
  ]);
  expect(getEndpoints({ fromSide: "left", toSide: "bottom" }, createRect(300, 0))).toEqual([
    0,
    20,
    350,
    40,
    true,
  ]);
});
