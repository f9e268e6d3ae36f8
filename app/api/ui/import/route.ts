export { importRoute as POST } from "@/server/api/routes/import";
