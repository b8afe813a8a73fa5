import { type CanvasNode, textField } from "@gesso/canvas-doc";
import { ArrowUpRight, Box, File, Globe } from "lucide-react";
import type { ReactNode } from "react";
import { getNodeTypeName } from "../i18n/node-label.ts";
import { getExternalHost } from "../media/use-media-url.ts";

/** Renders a link only for an HTTP(S) `url`. Node data is untrusted and may hold `javascript:`. */
export function ExternalLink({ url, children }: { url: string; children: ReactNode }) {
  if (!/^https?:\/\//i.test(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer" draggable={false}>
      <span>{children}</span>
      <ArrowUpRight />
    </a>
  );
}

export function LinkCard({ node }: { node: CanvasNode }) {
  const url = textField(node.data, "url") ?? "";
  return (
    <div className="node-body card-body">
      <strong>
        <Globe />{" "}
        <ExternalLink url={url}>{getExternalHost(url) ?? getNodeTypeName("link")}</ExternalLink>
      </strong>
      <p>{url}</p>
    </div>
  );
}

/** The body of file nodes and of node types that have no dedicated component. */
export function FallbackCard({ node }: { node: CanvasNode }) {
  const summaryKeys = ["text", "content", "file", "prompt", "title", "label"];
  return (
    <div className="node-body card-body">
      <strong>
        {node.type === "file" ? <File /> : <Box />} {getNodeTypeName(node.type)}
      </strong>
      <p>{summaryKeys.map((key) => textField(node.data, key)).find(Boolean)}</p>
    </div>
  );
}
