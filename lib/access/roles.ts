/** What a person or token may do in a project. Each role includes those before it. */
export const ROLES = ["viewer", "member", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const ROLE_LABELS: Record<Role, string> = { viewer: "Viewer", member: "Member", admin: "Admin" };

export const ROLE_HINTS: Record<Role, string> = {
  viewer: "Reads traces, issues, incidents and alert rules.",
  member: "Also triages issues and incidents, and edits alert rules.",
  admin: "Also manages channels, members, keys and the project's settings.",
};

export function hasRole(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
