import { cookies } from "next/headers";
import { cache } from "react";
import { isOneOf } from "@/lib/base/values";
import { LANGUAGES, type Language } from "@/lib/causes/apis";
import { cookieName, type PreferenceName, THEMES, type Theme } from "./preferences";

export interface Preferences {
  theme: Theme;
  /** The viewer's IANA time zone; UTC until the browser has told us. */
  zone: string;
  /** The chosen columns of the traces list, or null for the default ones. */
  columns: string[] | null;
  letterKeys: boolean;
  /** Of code samples, once the viewer has chosen one. */
  language?: Language;
}

/** A page asks several times, and making a format takes longer than all the rest. */
const knownZone = cache((zone: string | undefined): string => {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: zone ?? "UTC" }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
});

export async function readPreferences(): Promise<Preferences> {
  const jar = await cookies();
  const read = (name: PreferenceName): string | undefined => jar.get(cookieName(name))?.value;
  const theme = read("theme");
  return {
    theme: isOneOf(THEMES, theme) ? theme : "system",
    zone: knownZone(read("zone")),
    columns: read("columns")?.split(",") ?? null,
    letterKeys: read("letter_keys") !== "off",
    language: LANGUAGES.find((language) => language === read("language")),
  };
}
