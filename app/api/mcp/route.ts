export { mcp as POST } from "@/server/mcp/endpoint";
