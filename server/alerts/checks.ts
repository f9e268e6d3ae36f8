import { ApiProblem } from "../api/problem";

export function found<T>(value: T | null | undefined, what: string): T {
  if (!value) throw new ApiProblem(404, `There is no such ${what} in this project.`);
  return value;
}

export function checkRoom(existing: unknown[], limit: number, what: string): void {
  if (existing.length >= limit)
    throw new ApiProblem(409, `A project can have at most ${limit} ${what}. Delete one first.`);
}
