import type { RunState } from "@gesso/protocol";
import type { LocalizedText } from "./language.ts";

const EDITING_ACTIVITY = { zh: "正在修改图片", en: "Editing an image" };
const ACTIVITY_BY_TOOL: Record<string, LocalizedText> = {
  generate_media: { zh: "正在生成", en: "Generating" },
  edit_image: EDITING_ACTIVITY,
  transform_image: EDITING_ACTIVITY,
  set_view: { zh: "正在调整视角", en: "Moving the view" },
};

/** Returns the activity label that peers see. It never includes the user's private request text. */
export function getActivityLabel(state: RunState, tool = ""): LocalizedText {
  if (state === "waiting") return { zh: "等待确认", en: "Waiting for approval" };
  if (state !== "running") return { zh: "正在思考", en: "Thinking" };
  if (/^(get|search|resolve)_/.test(tool)) return { zh: "正在查看画布", en: "Reading the canvas" };
  return ACTIVITY_BY_TOOL[tool] ?? { zh: "正在修改画布", en: "Changing the canvas" };
}
