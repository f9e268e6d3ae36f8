export { oidcCallbackRoute as GET } from "@/server/api/routes/oidc-callback";
