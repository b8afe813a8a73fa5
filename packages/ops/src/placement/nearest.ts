import { compareStrings, getNodeRect, type Point, type Rect } from "@gesso/canvas-doc";
import { findPositionBeside } from "./beside.ts";
import { createRect, NODE_MARGIN, type ObstacleIndex } from "./obstacles.ts";

/** Sufficient to find the nearest gap among a few hundred obstacles. */
const MAX_CANDIDATES = 400;

type Candidate = Point & { distance: number };

/**
 * Returns the free position nearest to `desiredRect`, which may be its own position.
 *
 * A free position lies beyond one of the four sides of any blocking obstacle, so a best-first
 * search over those sides reaches the nearest free position first.
 */
export function findNearestFreePosition(obstacles: ObstacleIndex, desiredRect: Rect): Point {
  const { width, height } = desiredRect;
  if (!obstacles.hasOverlap(desiredRect)) return { x: desiredRect.x, y: desiredRect.y };
  const visitedYsByX = new Map<number, Set<number>>();
  // Sorted by descending distance, so that `pop` returns the nearest candidate.
  const candidateQueue: Candidate[] = [];
  const enqueueCandidate = (x: number, y: number): void => {
    const visitedYs = visitedYsByX.get(x) ?? new Set();
    if (visitedYs.has(y)) return;
    visitedYsByX.set(x, visitedYs.add(y));
    const distance = (x - desiredRect.x) ** 2 + (y - desiredRect.y) ** 2;
    const index = candidateQueue.findLastIndex((candidate) => candidate.distance > distance);
    candidateQueue.splice(index + 1, 0, { x, y, distance });
  };
  enqueueCandidate(desiredRect.x, desiredRect.y);
  for (
    let candidateCount = 0;
    candidateCount < MAX_CANDIDATES && candidateQueue.length;
    candidateCount++
  ) {
    const { x, y } = candidateQueue.pop() as Candidate;
    const nearbyObstacles = obstacles.findNearby(createRect({ x, y }, desiredRect));
    if (!nearbyObstacles.length) return { x, y };
    // Choose the lowest id, so that every replica computes the same position.
    const obstacleRect = getNodeRect(
      nearbyObstacles.reduce((a, b) => (compareStrings(a.id, b.id) < 0 ? a : b)),
    );
    enqueueCandidate(obstacleRect.x + obstacleRect.width + NODE_MARGIN, y);
    enqueueCandidate(x, obstacleRect.y + obstacleRect.height + NODE_MARGIN);
    enqueueCandidate(obstacleRect.x - NODE_MARGIN - width, y);
    enqueueCandidate(x, obstacleRect.y - NODE_MARGIN - height);
  }
  return findPositionBeside(obstacles, desiredRect, desiredRect, "right");
}
