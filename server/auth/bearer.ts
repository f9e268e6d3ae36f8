import { createHash, randomBytes } from "node:crypto";
import { CREDENTIAL_KINDS, type CredentialKind } from "@/lib/access/types";

const PREFIXES: Record<CredentialKind, string> = { ingest_key: "lwk_", api_token: "lwt_" };

/** In hex, so that a double click selects all of it and no header or URL needs to escape it. */
export function newSecret(kind?: CredentialKind): string {
  return (kind ? PREFIXES[kind] : "") + randomBytes(24).toString("hex");
}

/** A secret is 192 random bits, so a slow hash would add nothing. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

export interface Presented {
  kind: CredentialKind;
  hash: string;
}

/** The key or token in an Authorization header. Null for anything else, such as a proxy's own credentials. */
export function readAuthorization(header: string | null | undefined): Presented | null {
  const [, scheme = "", value = ""] = /^(bearer|basic) +(\S+)$/i.exec(header?.trim() ?? "") ?? [];
  // Langfuse's SDK sends its secret key as a Basic password.
  const secret =
    scheme.toLowerCase() === "basic"
      ? Buffer.from(value, "base64")
          .toString()
          .replace(/^[^:]*:/, "")
      : value;
  const kind = CREDENTIAL_KINDS.find((candidate) => secret.startsWith(PREFIXES[candidate]));
  return kind ? { kind, hash: hashSecret(secret) } : null;
}
