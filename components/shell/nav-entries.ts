interface NavEntry {
  path: string;
  label: string;
}

/** The main navigation, in order. */
export const NAV_ENTRIES: NavEntry[] = [
  { path: "/", label: "Overview" },
  { path: "/traces", label: "Traces" },
  { path: "/issues", label: "Issues" },
  { path: "/incidents", label: "Incidents" },
  { path: "/alerts", label: "Alerts" },
  { path: "/causes", label: "Fixes" },
  { path: "/coverage", label: "Coverage" },
  { path: "/settings", label: "Settings" },
];
