export { connectSsoRoute as POST } from "@/server/api/routes/connect-sso";
