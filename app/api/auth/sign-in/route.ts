export { signInRoute as POST } from "@/server/api/routes/sign-in";
