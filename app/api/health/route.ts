export { healthRoute as GET } from "@/server/api/routes/health";

export const dynamic = "force-dynamic";
