export { passwordRoute as PUT } from "@/server/api/routes/password";
