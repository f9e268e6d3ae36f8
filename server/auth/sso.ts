import type { BetterAuthOptions } from "better-auth";
import { insertAuditEvent } from "@/db/access/audit";
import { addMember } from "@/db/access/members";
import { findAccount, hasServerAdmin } from "@/db/access/users";
import { OIDC_PROVIDER } from "@/db/core/schema/auth";
import { findProject } from "@/db/projects/projects";
import { signInHref } from "@/lib/access/return-address";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { CLIENT_ADDRESS_HEADER } from "../http/request-facts";
import { identityRefusal } from "./admit-identity";
import type { OidcSettings } from "./oidc-settings";
import { type AuthRuntime, authOptions } from "./options";

export interface Departure {
  /** At the identity provider. */
  url: string;
  cookies: string[];
}

/** Leaving gives null while the provider cannot be reached. */
export interface Sso {
  leaveToSignIn(next: string, headers: Headers): Promise<Departure | null>;
  /** Adds the provider's identity to the signed-in account. */
  leaveToConnect(headers: Headers): Promise<Departure | null>;
  /** Answers the provider's redirect with one of our own. */
  callback(request: Request): Promise<Response>;
}

type Hooks = NonNullable<BetterAuthOptions["databaseHooks"]>;

function hooks({ db }: AuthRuntime, { defaultRole }: OidcSettings): Hooks {
  async function audit(action: string, userId: string, headers?: Headers): Promise<void> {
    const actor = (await findAccount(db, { id: userId }))?.email ?? userId;
    await insertAuditEvent(db, { actorKind: "person", actor, action, address: headers?.get(CLIENT_ADDRESS_HEADER) });
  }
  // The provider's tokens are never needed again, so they are not kept.
  const withoutTokens = async (): Promise<{ data: object }> => ({
    data: { accessToken: null, refreshToken: null, idToken: null },
  });
  return {
    user: {
      create: {
        after: async ({ id }) => {
          const project = await findProject(db, DEFAULT_PROJECT);
          if (project && defaultRole) await addMember(db.orm, project.id, id, defaultRole);
        },
      },
    },
    account: {
      create: {
        before: withoutTokens,
        after: ({ userId }, context) => audit("Connect single sign-on", userId, context?.headers),
      },
      update: { before: withoutTokens },
    },
    session: {
      create: { after: ({ userId }, context) => audit("Sign in with single sign-on", userId, context?.headers) },
    },
  };
}

/** A better-auth instance of its own: it waits for the provider's discovery document, and passwords must not. */
export async function createSso(runtime: AuthRuntime, oidc: OidcSettings): Promise<Sso> {
  const [{ betterAuth }, { genericOAuth }] = await Promise.all([
    import("better-auth/minimal"),
    import("better-auth/plugins/generic-oauth"),
  ]);
  const options = await authOptions(runtime);

  const { api, handler } = betterAuth({
    ...options,
    databaseHooks: hooks(runtime, oidc),
    user: {
      ...options.user,
      validateUserInfo: async ({ user, source }) => {
        const identity = { ...user, hostedDomain: source.oauth?.profile?.hd };
        const error = (await hasServerAdmin(runtime.db.orm)) ? identityRefusal(oidc, identity) : "not_set_up";
        return error ? { error } : undefined;
      },
    },
    // Nobody verifies an invited email, so its password must not come to open the account of whoever really owns it.
    account: { storeStateStrategy: "cookie", accountLinking: { disableImplicitLinking: true } },
    plugins: [
      genericOAuth({
        config: [
          {
            providerId: OIDC_PROVIDER,
            discoveryUrl: `${oidc.issuer}/.well-known/openid-configuration`,
            clientId: oidc.clientId,
            clientSecret: oidc.clientSecret,
            authentication: "basic",
            scopes: ["openid", "email", "profile"],
            requireIdTokenVerification: true,
            // A subject is unique only within its issuer.
            accountSubject: ({ profile }) => `${oidc.issuer} ${profile.sub}`,
            mapProfileToUser: (profile) => ({
              name: profile.name || (profile.email ?? undefined),
              // Some providers, such as Entra ID, never send the claim.
              emailVerified: String(profile.email_verified) !== "false",
            }),
          },
        ],
      }),
    ],
  });

  async function depart(leaving: Promise<{ headers: Headers; response: { url?: string } }>): Promise<Departure | null> {
    const left = await leaving.catch((error: { body?: { code?: string } }) => {
      if (error.body?.code !== "PROVIDER_NOT_FOUND") throw error;
    });
    return left?.response.url ? { url: left.response.url, cookies: left.headers.getSetCookie() } : null;
  }

  const provider = OIDC_PROVIDER;
  return {
    leaveToSignIn: (next, headers) => {
      const body = { provider, callbackURL: next, errorCallbackURL: signInHref(next) };
      return depart(api.signInSocial({ body, headers, returnHeaders: true }));
    },
    leaveToConnect: (headers) => {
      const body = { provider, callbackURL: "/account", errorCallbackURL: "/account" };
      return depart(api.linkSocialAccount({ body, headers, returnHeaders: true }));
    },
    callback: ({ url, headers }) => {
      const { pathname, search } = new URL(url);
      const request = new Request(new URL(pathname + search, runtime.settings.publicUrl), { headers });
      // The hooks write the audit records, which join the account and the session in one transaction.
      return runtime.db.audited.run(() => handler(request));
    },
  };
}
