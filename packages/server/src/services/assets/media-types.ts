import type { UploadedAsset } from "@gesso/protocol";

export type AssetMediaType = Pick<UploadedAsset, "type" | "contentType"> & {
  /** True if the type cannot contain scripts, so it is safe to serve without `attachment`. */
  inline: boolean;
};

const defineImageType = (contentType: string): AssetMediaType => ({
  type: "image",
  contentType,
  inline: true,
});
const defineVideoType = (contentType: string): AssetMediaType => ({
  type: "video",
  contentType,
  inline: true,
});
const defineFileType = (contentType: string): AssetMediaType => ({
  type: "file",
  contentType,
  inline: false,
});

/** Keyed by the extension in an asset id. The server sends no other Content-Type for an asset. */
const MEDIA_TYPES_BY_EXTENSION = new Map(
  Object.entries({
    png: defineImageType("image/png"),
    apng: defineImageType("image/png"),
    jpg: defineImageType("image/jpeg"),
    gif: defineImageType("image/gif"),
    webp: defineImageType("image/webp"),
    avif: defineImageType("image/avif"),
    svg: { ...defineImageType("image/svg+xml"), inline: false },
    mp4: defineVideoType("video/mp4"),
    m4v: defineVideoType("video/mp4"),
    mov: defineVideoType("video/quicktime"),
    webm: defineVideoType("video/webm"),
    mkv: defineVideoType("video/x-matroska"),
    ogv: defineVideoType("video/ogg"),
    mp3: defineFileType("audio/mpeg"),
    m4a: defineFileType("audio/mp4"),
    wav: defineFileType("audio/wav"),
    pdf: defineFileType("application/pdf"),
    glb: defineFileType("model/gltf-binary"),
  }),
);

export function getMediaType(name: string): AssetMediaType {
  return (
    MEDIA_TYPES_BY_EXTENSION.get(name.slice(name.lastIndexOf(".") + 1)) ??
    defineFileType("application/octet-stream")
  );
}
