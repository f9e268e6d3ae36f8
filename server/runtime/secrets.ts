import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { errorCode, UserError } from "@/lib/base/user-error";
import { MIN_SECRET_KEY_LENGTH, type Settings } from "./settings";

export type SecretSettings = Pick<Settings, "secretKey" | "dataDir">;

const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const FORMAT = "v1.";

/** Linking a finished file into place means that two processes starting at once end up with the same secret. */
function generateInto(file: string): void {
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${randomBytes(KEY_BYTES).toString("base64url")}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
}

function storedSecret(file: string): string {
  try {
    if (!existsSync(file)) generateInto(file);
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    throw new UserError(`Cannot keep a secret in ${file} (${errorCode(error)}). Set SECRET_KEY, or another DATA_DIR.`);
  }
}

export function secretKeyFile({ dataDir }: SecretSettings): string {
  return path.join(dataDir, "secret-key");
}

/** SECRET_KEY, else the one generated into the data directory. The file's content is a valid SECRET_KEY. */
function installationSecret(settings: SecretSettings): string {
  if (settings.secretKey) return settings.secretKey;
  const file = secretKeyFile(settings);
  const secret = storedSecret(file);
  if (secret.length < MIN_SECRET_KEY_LENGTH) throw new UserError(`${file} is damaged: restore it, or set SECRET_KEY.`);
  return secret;
}

/** 32 bytes that serve one purpose and tell nothing about the others. A purpose's name must never change. */
export function purposeKey(settings: SecretSettings, purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", installationSecret(settings), "lastword", purpose, KEY_BYTES));
}

/** Tells whether two installations have the same key, and nothing else. Null if none has been set or generated. */
export function secretKeyFingerprint(settings: SecretSettings): string | null {
  if (!settings.secretKey && !existsSync(secretKeyFile(settings))) return null;
  return purposeKey(settings, "fingerprint").toString("hex", 0, 8);
}

export function seal(key: Buffer, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce);
  const encrypted = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return FORMAT + Buffer.concat([nonce, encrypted, cipher.getAuthTag()]).toString("base64url");
}

/** Null when it was sealed under another key, or has been altered. */
export function unseal(key: Buffer, sealed: string): string | null {
  const bytes = Buffer.from(sealed.slice(FORMAT.length), "base64url");
  try {
    const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return null;
  }
}
