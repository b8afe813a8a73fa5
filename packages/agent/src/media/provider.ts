import type { Rect, Size } from "@gesso/canvas-doc";

export interface MediaFile {
  bytes: Uint8Array;
  contentType: string;
}

/** An image on the canvas. It is downloaded lazily, when the provider calls `load`. */
export interface SourceImage {
  load(): Promise<MediaFile>;
}

/** An editable region, in coordinates normalized to 0..1 of the image size. */
export interface EditRegion extends Rect {
  /** The instruction for this region only. */
  prompt?: string;
  /** The index of this region's reference image in `MediaRequest.sources`. */
  sourceIndex?: number;
}

export interface MediaRequest {
  /** The complete prompt, including the instructions from annotations and regions. */
  prompt: string;
  count: number;
  /** The size of the target slot or source image, which gives the desired aspect ratio. */
  shape?: Size;
  /** Reference images, possibly none. For an edit, index 0 is the image to modify. */
  sources: SourceImage[];
  /** For an edit, the editable regions. If absent or empty, the whole image is editable. */
  regions?: EditRegion[];
  signal: AbortSignal;
}

/** Generates images or videos. A host application implements it to use its own services. */
export interface MediaProvider {
  /** Stored as each result's `metadata.model`. */
  model: string;
  /** If true, results are labelled as placeholders in their title, metadata and the chat reply. */
  placeholder?: boolean;
  generate(request: MediaRequest): Promise<MediaFile[]>;
  edit?(request: MediaRequest): Promise<MediaFile[]>;
}

export interface MediaProviders {
  /** Defaults to a provider that renders placeholder images. */
  image?: MediaProvider;
  video?: MediaProvider;
}
