import { SignIn } from "./account/sign-in.tsx";
import { BoardPage } from "./board-page/board-page.tsx";
import { LibraryPage } from "./library/library-page.tsx";
import { useSession } from "./state/session.ts";
import { DialogHost } from "./ui/dialog.tsx";
import { MenuHost } from "./ui/menu.tsx";
import { ToastHost } from "./ui/toasts.tsx";

export function App() {
  const { canvasId, token } = useSession();
  return (
    <>
      {!token && <SignIn />}
      {token && canvasId && <BoardPage key={canvasId} canvasId={canvasId} token={token} />}
      {token && !canvasId && <LibraryPage key={token} token={token} />}
      <DialogHost />
      <MenuHost />
      <ToastHost />
    </>
  );
}
