import { readFileSync } from "node:fs";
import path from "node:path";

const FOLDER: string = path.join(import.meta.dirname, "..", "fixtures", "release-0.1.0");
export const BACKUP_FILE: string = path.join(FOLDER, "backup.gz");

interface Facts {
  made_at: string;
  /** A query string whose times cover every trace. */
  range: string;
  secret_key: string;
  /** Of every account. */
  password: string;
  api_token: string;
  ingest_key: string;
  revoked_key: string;
  webhook_secret: string;
  /** Trace ids, by the outcome or the case that each shows. */
  traces: Record<string, string>;
}

export function readFixture<Content = unknown>(name: string): Content {
  return JSON.parse(readFileSync(path.join(FOLDER, name), "utf8"));
}

export const FACTS: Facts = readFixture("facts.json");
