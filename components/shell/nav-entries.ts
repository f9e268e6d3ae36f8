interface NavEntry {
  path: string;
  label: string;
  /** It takes a range, service and environment. */
  scoped?: true;
  /** Another section that belongs to it. */
  also?: string;
}

/** The main navigation, in order. Eight is the most that it may have. */
export const NAV_ENTRIES: NavEntry[] = [
  { path: "/", label: "Overview", scoped: true },
  { path: "/traces", label: "Traces", scoped: true, also: "/sessions" },
  { path: "/issues", label: "Issues", scoped: true },
  { path: "/compare", label: "Compare", scoped: true },
  { path: "/incidents", label: "Alerts", also: "/alerts" },
  { path: "/causes", label: "Fixes", scoped: true },
  { path: "/coverage", label: "Coverage", scoped: true },
  { path: "/settings", label: "Settings" },
];

export function entryOf(section: string): NavEntry | undefined {
  return NAV_ENTRIES.find(({ path, also }) => path === section || also === section);
}
