import { pingDatabase } from "@/db/traces/activity";
import { problemResponse } from "@/server/api/problem";
import { getRuntime } from "@/server/runtime/runtime";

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
