import { pingDatabase } from "@/db/traces/activity";
import { getRuntime } from "../../runtime/runtime";
import { problemResponse } from "../problem";

export async function healthRoute(): Promise<Response> {
  const { db, log } = getRuntime();
  try {
    await pingDatabase(db);
    return Response.json({ status: "ok" }, { headers: { "cache-control": "no-store" } });
  } catch (error) {
    return problemResponse(error, log);
  }
}
