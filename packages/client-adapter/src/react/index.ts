export {
  useApprovals,
  useDraggedNode,
  useEdges,
  useHistory,
  useLive,
  useNode,
  useNodeIds,
  useNodeIdsIn,
  useNodes,
  usePeers,
  useSelection,
  useStatus,
  useTextInput,
  useView,
} from "./hooks.ts";
export { useCanvas } from "./use-canvas.ts";
