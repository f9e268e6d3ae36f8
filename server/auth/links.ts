import { findLink, insertLink, type NewLink } from "@/db/access/links";
import type { Database } from "@/db/core/connect";
import type { LinkKind, User } from "@/lib/access/types";
import { DAY_MS, HOUR_MS } from "@/lib/base/time";
import { ApiProblem } from "../api/problem";
import { getRuntime, type Runtime } from "../runtime/runtime";
import { hashSecret, newSecret } from "./bearer";
import { type Caller, signature } from "./caller";
import { liftGuessLimit } from "./guess-limit";
import { teamAuth, withCookies } from "./team-auth";

const LINKS: Record<LinkKind, { path: string; lastsMs: number }> = {
  setup: { path: "/setup", lastsMs: DAY_MS },
  invitation: { path: "/invitation", lastsMs: 7 * DAY_MS },
  reset: { path: "/reset-password", lastsMs: HOUR_MS },
};

export const COMMAND_LINE = "Command line";

export interface IssuedLink {
  id: string;
  url: string;
  expiresAt: Date;
}

/** Only the link's hash is stored, so this is the one chance to show it. No creator means the command line. */
export async function issueLink(
  { db, settings }: Pick<Runtime, "db" | "settings">,
  link: Pick<NewLink, "kind" | "email" | "projectId" | "role">,
  creator?: Caller,
): Promise<IssuedLink> {
  const { path, lastsMs } = LINKS[link.kind];
  const [secret, expiresAt] = [newSecret(), new Date(Date.now() + lastsMs)];
  const id = await insertLink(db, {
    ...link,
    secretHash: hashSecret(secret),
    expiresAt,
    creatorId: creator && "id" in creator ? creator.id : null,
    createdBy: creator ? signature(creator) : COMMAND_LINE,
  });
  return { id, url: `${settings.publicUrl}${path}?token=${secret}`, expiresAt };
}

export function deadLink(): never {
  throw new ApiProblem(410, "This link has been used, replaced or withdrawn, or has expired.");
}

type Redeem = (db: Database, secretHash: string, passwordHash: string) => Promise<User | null>;

/** Spends a link on a new password, and signs its holder in with that. */
export async function redeemLink(
  kind: LinkKind,
  { token, password }: { token: string; password: string },
  { headers }: Request,
  redeem: Redeem,
): Promise<{ user: User; response: Response }> {
  const [auth, { db }, secretHash] = [teamAuth(), getRuntime(), hashSecret(token)];
  // Before hashing, which is slow on purpose.
  if (!(await findLink(db, kind, secretHash))) deadLink();
  const user = (await redeem(db, secretHash, await auth.hashPassword(password))) ?? deadLink();
  await liftGuessLimit(db, user.email);
  return { user, response: withCookies({}, (await auth.signIn(user.email, password, headers)) ?? []) };
}
