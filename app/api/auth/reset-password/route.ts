export { resetPasswordRoute as POST } from "@/server/api/routes/reset-password";
