import type { CanvasClient } from "@gesso/client-adapter";
import type { ShareLink } from "@gesso/protocol";
import { Copy } from "lucide-react";
import { useCallback } from "react";
import { useMessages } from "../i18n/messages.ts";
import { createBoardUrl } from "../state/session.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { getErrorMessage, runWithErrorToast, showToast } from "../ui/toasts.tsx";
import { useAsyncData } from "../ui/use-async-data.ts";

const LOOPBACK_HOSTNAMES = ["localhost", "127.0.0.1", "[::1]"];

export function ShareLinkManager({ api }: { api: CanvasClient }) {
  const messages = useMessages();
  const { value: links, error, reload } = useAsyncData(useCallback(() => api.links(), [api]));

  function createLink(formData: FormData): Promise<void> {
    const role = formData.get("role") as ShareLink["role"];
    const name = String(formData.get("name")).trim() || undefined;
    return runWithErrorToast(() => api.createLink({ role, name }).then(reload));
  }
  async function copyLink(url: string): Promise<void> {
    await navigator.clipboard.writeText(url);
    showToast(messages.linkCopied);
  }

  return (
    <div className="stack">
      <p>
        {messages.shareText}{" "}
        {LOOPBACK_HOSTNAMES.includes(location.hostname) && messages.shareLoopbackWarning}
      </p>
      <form className="row" action={createLink}>
        <input
          name="name"
          aria-label={messages.linkNameLabel}
          placeholder={messages.linkNameLabel}
          maxLength={60}
          autoComplete="off"
        />
        <select name="role" aria-label={messages.linkRoleLabel}>
          <option value="viewer">{messages.roles.viewer}</option>
          <option value="editor">{messages.roles.editor}</option>
        </select>
        <button type="submit" className="button primary">
          {messages.createLink}
        </button>
      </form>
      {!!error && <p className="error">{getErrorMessage(error)}</p>}
      <ul className="share-link-list">
        {links?.map(({ user, name, role, token }) => (
          <li key={user}>
            <div className="row">
              <strong>{name || messages.guest}</strong>
              <span className="tag">{messages.roles[role]}</span>
              <IconButton
                showLabel
                label={messages.revoke}
                run={() => api.unshare(user).then(reload)}
              />
            </div>
            <div className="row">
              <input
                readOnly
                aria-label={messages.link}
                value={createBoardUrl(api.id, token)}
                onFocus={({ target }) => target.select()}
              />
              {isSecureContext && (
                <IconButton
                  showLabel
                  icon={Copy}
                  label={messages.copy}
                  run={() => copyLink(createBoardUrl(api.id, token))}
                />
              )}
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}
