export interface SettingsEntry {
  path: string;
  label: string;
  /** Hidden in local mode. */
  teamOnly?: boolean;
}

/** The sections of the settings, in order. Each is a page under app/(dashboard)/settings. */
export const SETTINGS_ENTRIES: SettingsEntry[] = [
  { path: "/settings", label: "Project" },
  { path: "/settings/data", label: "Data" },
  { path: "/settings/content", label: "Content" },
];
