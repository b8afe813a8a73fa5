import "./disable-zod-jit.ts";
import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { ErrorBoundary } from "./ui/error-boundary.tsx";

createRoot(document.getElementById("app") as HTMLElement).render(
  <ErrorBoundary>
    <App />
  </ErrorBoundary>,
);

// `navigator.serviceWorker` is undefined outside a secure context (plain HTTP, except on
// localhost). The board then runs without offline reloads.
navigator.serviceWorker?.register("./offline.js").catch(console.warn);
