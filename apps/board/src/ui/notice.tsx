import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type NoticeProps = { icon: LucideIcon; title: string; text?: string; children?: ReactNode };

/** Placeholder content for an empty state or an error state. */
export function Notice({ icon: Icon, title, text, children }: NoticeProps) {
  return (
    <div className="notice">
      <i>
        <Icon />
      </i>
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}
