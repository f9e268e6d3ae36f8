import { DAY_MS } from "@/lib/base/time";
import type { ToolLink } from "./link-templates";
import type { OwnDimension } from "./own-dimensions";

export interface Project {
  id: number;
  slug: string;
  name: string;
  captureContent: boolean;
  keptAttributes: string[];
  dimensions: OwnDimension[];
  /** The project's own retention, else the server's. 0 keeps everything. */
  retentionDays: number;
  /** Spans before this have been deleted, whatever the retention is now. */
  purgedBefore: Date | null;
  /** All its traces came from files, so an import may lift its retention. */
  holdsOnlyImports: boolean;
  linkTemplates: ToolLink[];
}

export type ProjectName = Pick<Project, "slug" | "name">;

/** Hourly rates outlive the spans by this much: 13 months, so that a month can be set beside last year's. */
export const HISTORY_DAYS = 397;

export const MAX_RETENTION_DAYS = 36_500;

export const SLUG_RULE = "1 to 48 lower-case letters, digits and hyphens, starting with a letter or digit";

export function isSlug(text: string): boolean {
  return /^[a-z0-9][a-z0-9-]{0,47}$/.test(text);
}

/** Empty when the name has no Latin letter or digit. */
export function suggestSlug(name: string): string {
  const words =
    name
      .normalize("NFKD")
      .replaceAll(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, 48);
}

/** Spans that start before this are hidden, whether or not they have been deleted yet. */
export function retentionStart({ retentionDays, purgedBefore }: Project, now: Date): Date {
  return new Date(Math.max(+(purgedBefore ?? 0), retentionDays === 0 ? 0 : +now - retentionDays * DAY_MS));
}
