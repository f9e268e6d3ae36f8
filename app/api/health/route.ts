import { pingDatabase } from "@/db/queries/activity";
import { problemResponse } from "@/lib/server/api/problem";
import { getRuntime } from "@/lib/server/runtime";

export const dynamic = "force-dynamic";

export async function GET(): Promise<Response> {
  const { db, log } = getRuntime();
  try {
    await pingDatabase(db);
    return Response.json({ status: "ok" }, { headers: { "cache-control": "no-store" } });
  } catch (error) {
    return problemResponse(error, log);
  }
}
