export { acceptRoute as POST } from "@/server/api/routes/accept";
