import type { Database } from "../core/connect";

export interface Attempts {
  attempts: number;
  expiresAt: Date;
}

/** One statement, so that parallel guesses and several copies share one count. */
export async function countAttempt(db: Database, key: string, now: Date, windowMs: number): Promise<Attempts> {
  const [counted] = await db.reader<[Attempts]>`
    insert into sign_in_attempts as a (key, attempts, expires_at) values (${key}, 1, ${new Date(+now + windowMs)})
    on conflict (key) do update set
      attempts = case when a.expires_at > ${now} then a.attempts + 1 else 1 end,
      expires_at = case when a.expires_at > ${now} then a.expires_at else excluded.expires_at end
    returning attempts, expires_at as "expiresAt"`;
  return counted;
}

export async function uncountAttempt(db: Database, key: string): Promise<void> {
  await db.reader`update sign_in_attempts set attempts = attempts - 1 where key = ${key} and attempts > 0`;
}

/**
 * Drops an email's counts, whose keys are its own and "<its own> <an address's>". Each address gets back only the
 * guesses at this email that it made in its present window, so no guess at another account is ever forgiven.
 */
export async function forgetAttempts(db: Database, emailKey: string): Promise<void> {
  await db.reader`
    with forgotten as (
      delete from sign_in_attempts where split_part(key, ' ', 1) = ${emailKey}
      returning split_part(key, ' ', 2) as address_key, attempts, expires_at
    )
    update sign_in_attempts a set attempts = greatest(0, a.attempts - f.attempts)
    from forgotten f where a.key = f.address_key and f.expires_at >= a.expires_at`;
}
