-- When a whole request was last refused for each reason. Without a project, it was refused before one was known.
create table refusals (
  project_id integer references projects on delete cascade,
  reason text not null,
  last_seen timestamptz not null,
  unique nulls not distinct (project_id, reason)
);
