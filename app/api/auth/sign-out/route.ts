export { signOutRoute as POST } from "@/server/api/routes/sign-out";
