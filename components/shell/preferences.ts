export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export type PreferenceName = "theme" | "zone" | "columns" | "letter_keys" | "language";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

export function cookieName(name: PreferenceName): string {
  return `lastword_${name}`;
}

/** Preferences are cookies, so that the server renders exactly what the browser will show. */
export function savePreference(name: PreferenceName, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent on plain HTTP
  document.cookie = `${cookieName(name)}=${encodeURIComponent(value)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
