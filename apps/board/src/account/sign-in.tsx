import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useMessages } from "../i18n/messages.ts";
import { decodeTokenClaims, navigateTo, useSession } from "../state/session.ts";
import { Notice } from "../ui/notice.tsx";

export function SignIn({ isSessionExpired }: { isSessionExpired?: boolean }) {
  const messages = useMessages();
  const [isTokenInvalid, setIsTokenInvalid] = useState(false);
  function submitToken(formData: FormData): void {
    const text = String(formData.get("token")).trim();
    const token = /token=([^&]+)/.exec(text)?.[1] ?? text;
    const { sub, canvas = useSession.getState().canvasId } = decodeTokenClaims(token);
    setIsTokenInvalid(!sub);
    if (sub) navigateTo(canvas, token);
  }
  return (
    <main className="page-notice">
      <Notice
        icon={KeyRound}
        title={isSessionExpired ? messages.sessionExpiredTitle : messages.signInTitle}
        text={messages.signInText}
      >
        <code>gesso token --user NAME</code>
        <form className="row" action={submitToken}>
          <input
            name="token"
            aria-label={messages.tokenLabel}
            placeholder={messages.tokenLabel}
            autoComplete="off"
            required
          />
          <button type="submit" className="button primary">
            {messages.signIn}
          </button>
        </form>
        {isTokenInvalid && (
          <p role="alert" className="error">
            {messages.invalidToken}
          </p>
        )}
      </Notice>
    </main>
  );
}
