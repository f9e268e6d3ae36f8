export { setupRoute as POST } from "@/server/api/routes/setup";
