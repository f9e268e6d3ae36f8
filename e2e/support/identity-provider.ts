import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

export const CLIENT = { OIDC_CLIENT_ID: "lastword", OIDC_CLIENT_SECRET: "the client's secret" };

/** A certified OpenID provider on loopback. Any email signs in; one that starts with "unverified" is not verified. */
export async function startIdentityProvider(port: number, publicUrl: string): Promise<Server> {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(`http://127.0.0.1:${port}`, {
    clients: [
      {
        client_id: CLIENT.OIDC_CLIENT_ID,
        client_secret: CLIENT.OIDC_CLIENT_SECRET,
        redirect_uris: [`${publicUrl}/api/auth/callback/oidc`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["the provider signs its cookies with this"] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: !email.startsWith("unverified"), name: email.split("@")[0] }),
    }),
  });
  // Its own pages would fetch a web font.
  provider.use(async (context, next) => {
    await next();
    context.set("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'");
  });
  const server = provider.listen(port, "127.0.0.1").unref();
  await once(server, "listening");
  return server;
}

/** Fills in the provider's own sign-in and consent pages. */
export async function signInAtProvider(page: Page, email: string): Promise<void> {
  await page.locator("input[name=login]").fill(email);
  await page.locator("input[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue", exact: true }).click();
}
