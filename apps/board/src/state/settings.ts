import { create } from "zustand";
import { persist } from "zustand/middleware";

export interface Settings {
  language: "en" | "zh";
  theme: "system" | "light" | "dark";
}

export const useSettings = create(
  persist<Settings>(
    () => ({ language: navigator.language.startsWith("zh") ? "zh" : "en", theme: "system" }),
    { name: "gesso.settings" },
  ),
);

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

/** The resolved theme, for `<canvas>` painting, which CSS changes do not update. */
export const useIsDarkTheme = create(() => false);

function applySettings(): void {
  const { language, theme } = useSettings.getState();
  const isDark = theme === "system" ? darkSchemeQuery.matches : theme === "dark";
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  useIsDarkTheme.setState(isDark, true);
}
applySettings();
useSettings.subscribe(applySettings);
darkSchemeQuery.addEventListener("change", applySettings);
