export { joinRoute as POST } from "@/server/api/routes/join";
