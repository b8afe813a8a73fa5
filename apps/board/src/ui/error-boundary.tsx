import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { getMessages } from "../i18n/messages.ts";
import { Notice } from "./notice.tsx";

type ErrorBoundaryState = { error?: Error };

/** Displays a render error. Without a boundary, React unmounts the tree and the page is blank. */
export class ErrorBoundary extends Component<{ children: ReactNode }, ErrorBoundaryState> {
  override state: ErrorBoundaryState = {};

  static getDerivedStateFromError = (error: Error): ErrorBoundaryState => ({ error });

  override render(): ReactNode {
    const messages = getMessages();
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <main className="page-notice">
        <Notice icon={CircleAlert} title={messages.renderErrorTitle} text={error.message}>
          <button type="button" className="button" onClick={() => location.reload()}>
            {messages.reload}
          </button>
        </Notice>
      </main>
    );
  }
}
