import { redirect } from "next/navigation";
import { pageContext, type SearchParams } from "@/lib/server/access";

export default async function HomePage({ searchParams }: { searchParams: SearchParams }): Promise<never> {
  const { query } = await pageContext(searchParams);
  redirect(query.size > 0 ? `/traces?${query}` : "/traces");
}
