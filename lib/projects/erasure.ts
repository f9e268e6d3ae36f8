/** A request to erase a project's stored content, as the API gives it. */
export interface Erasure {
  requested_at: string;
  finished_at: string | null;
  traces_done: number;
  traces_total: number;
}
