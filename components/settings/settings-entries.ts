export interface SettingsEntry {
  path: string;
  label: string;
  /** Hidden in local mode. */
  teamOnly?: boolean;
  /** Hidden from everyone else. The page must check this itself. */
  onlyFor?: "admin" | "server_admin";
}

/** The sections of the settings, in order. Each is a page under app/(dashboard)/settings. */
export const SETTINGS_ENTRIES: SettingsEntry[] = [
  { path: "/settings", label: "Project" },
  { path: "/settings/data", label: "Data", onlyFor: "admin" },
  { path: "/settings/content", label: "Content" },
  { path: "/settings/members", label: "Members", onlyFor: "admin" },
  { path: "/settings/keys", label: "Ingest keys", teamOnly: true, onlyFor: "admin" },
  { path: "/settings/tokens", label: "API tokens", teamOnly: true, onlyFor: "admin" },
  { path: "/settings/accounts", label: "Accounts", teamOnly: true, onlyFor: "server_admin" },
  { path: "/settings/audit", label: "Audit log", onlyFor: "admin" },
];
