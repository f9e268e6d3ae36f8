-- Projects whose own row is gone, and whose spans and counts are still being deleted in batches.
create table deleted_projects (
  id integer primary key,
  deleted_at timestamptz not null default now()
);
