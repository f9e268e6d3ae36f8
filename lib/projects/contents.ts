import { formatCount } from "@/lib/base/format";

const NOUNS = {
  traces: ["trace"],
  issues: ["issue"],
  incidents: ["incident"],
  rules: ["alert rule"],
  channels: ["channel"],
  views: ["saved view"],
  keys: ["key or token", "keys and tokens"],
  members: ["member's role", "members' roles"],
} satisfies Record<string, [one: string, many?: string]>;

export type ProjectContents = Record<keyof typeof NOUNS, number>;

/** A phrase for the traces, and for each other kind of thing that the project has. */
export function describeContents(contents: ProjectContents): string[] {
  return Object.entries(NOUNS).flatMap(([kind, [one, many]]) => {
    const count = contents[kind as keyof ProjectContents];
    return count > 0 || kind === "traces" ? [formatCount(count, one, many)] : [];
  });
}
