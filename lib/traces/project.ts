export interface Project {
  id: number;
  slug: string;
  name: string;
  captureContent: boolean;
  keptAttributes: string[];
  /** The project's own retention, else the server's. 0 keeps everything. */
  retentionDays: number;
}
