import { computeBounds, getNodeRect, getRectCenter } from "@gesso/canvas-doc";
import { type Approval, previewChanges } from "@gesso/client-adapter";
import { useApprovals } from "@gesso/client-adapter/react";
import { computeFitZoom } from "@gesso/ops";
import { ScanSearch } from "lucide-react";
import { useTransition } from "react";
import { formatTimestamp, useMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { Avatar } from "../presence/avatars.tsx";
import { getDisplayName } from "../presence/identity.ts";
import { useBoard } from "../state/board.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { runWithErrorToast } from "../ui/toasts.tsx";

const MAX_LISTED_CHANGES = 4;
const EFFECTS_BY_SEVERITY = ["delete", "change", "move", "add"];

export function ApprovalCards() {
  const approvals = useApprovals(useBoard().canvas);
  return (
    <div className="approval-list" aria-live="polite">
      {approvals.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
    </div>
  );
}

function ApprovalCard({ approval }: { approval: Approval }) {
  const messages = useMessages();
  const { canvas } = useBoard();
  const [isSubmitting, startTransition] = useTransition();
  const previews = previewChanges(canvas.model, approval.changes).sort(
    (a, b) => EFFECTS_BY_SEVERITY.indexOf(a.effect) - EFFECTS_BY_SEVERITY.indexOf(b.effect),
  );
  const unlistedCount = Math.max(previews.length, approval.targets.length) - MAX_LISTED_CHANGES;
  const requester = { agent: "", ...approval.actor };
  function zoomToChanges(): void {
    const bounds = computeBounds(previews.flatMap(({ node, rect }) => [getNodeRect(node), rect]));
    if (!bounds) return;
    const zoom = Math.min(1, computeFitZoom(bounds, canvas.view.get(), 160));
    canvas.view.run({ operation: "zoom_to", center: getRectCenter(bounds), zoom });
  }
  const renderDecisionButton = (decision: "approve" | "reject", variant: string) => (
    <button
      type="button"
      className={`button ${variant}`}
      disabled={isSubmitting}
      onClick={() => startTransition(() => runWithErrorToast(() => canvas.api[decision](approval)))}
    >
      {messages[decision]}
    </button>
  );
  return (
    <section className="approval-card floating" aria-label={messages.approvalRequired}>
      <header className="row">
        <Avatar identity={requester} />
        <div>
          <strong>{messages.approvalRequired}</strong>
          <span className="muted">
            {getDisplayName(requester)} ·{" "}
            {messages.expiryLabel(formatTimestamp(approval.expiresAt))}
          </span>
        </div>
        <IconButton icon={ScanSearch} label={messages.showOnCanvas} run={zoomToChanges} />
      </header>
      <ul>
        {previews.slice(0, MAX_LISTED_CHANGES).map(({ node, effect }) => (
          <li key={node.id}>
            <span className="tag" data-effect={effect}>
              {messages.effects[effect]}
            </span>
            <span>{getNodeDisplayLabel(node)}</span>
          </li>
        ))}
        {unlistedCount > 0 && (
          <li className="muted">{messages.unlistedCountLabel(unlistedCount)}</li>
        )}
      </ul>
      <details open={!previews.length}>
        <summary>{messages.approvalDetails}</summary>
        <p>{approval.summary}</p>
      </details>
      {approval.nonce ? (
        <div className="row justify-end">
          {renderDecisionButton("reject", "")}
          {renderDecisionButton("approve", "primary")}
        </div>
      ) : (
        <p className="muted">
          {approval.tier === "critical"
            ? messages.ownerApprovalRequired
            : messages.editorApprovalRequired}
        </p>
      )}
    </section>
  );
}
