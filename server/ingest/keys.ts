import { LRUCache } from "lru-cache";
import { presentCredential } from "@/db/access/credentials";
import type { Database } from "@/db/core/connect";
import { findProject } from "@/db/projects/projects";
import type { Project } from "@/lib/model/project";
import { readAuthorization } from "../auth/bearer";
import { Refusal } from "./refusal";

/** How long another copy may go on taking a revoked key. */
export const KEY_CACHE_MS = 2000;

export interface IngestKeys {
  /** The project of the key in an Authorization header. */
  project(authorization: string | undefined): Promise<Project>;
  /** After a revocation, so that it holds at once on this copy. */
  forget(): void;
}

export function createIngestKeys(db: Database): IngestKeys {
  // Holding the promise lets concurrent batches share one look-up.
  const cache = new LRUCache<string, Promise<Project | null>>({ max: 10_000, ttl: KEY_CACHE_MS });

  async function lookUp(hash: string): Promise<Project | null> {
    const key = await presentCredential(db, "ingest_key", hash);
    return key && findProject(db, key.projectSlug);
  }

  async function project(authorization: string | undefined): Promise<Project> {
    const { kind, hash } = readAuthorization(authorization) ?? {};
    if (!hash) {
      throw new Refusal(
        "unauthenticated",
        "Send an ingest key as `Authorization: Bearer <key>`. Create one in Settings.",
        "no_key",
      );
    }
    if (kind === "api_token")
      throw new Refusal("unauthenticated", "An API token cannot send spans. Use an ingest key.", "api_token");
    const finding = cache.get(hash) ?? lookUp(hash);
    if (!cache.has(hash)) cache.set(hash, finding);
    const found = await finding;
    if (!found)
      throw new Refusal("unauthenticated", "This ingest key is not known, or has been revoked.", "unknown_key");
    return found;
  }

  return { project, forget: () => cache.clear() };
}
