export { ssoRoute as POST } from "@/server/api/routes/sso";
