-- A project's latest request to erase its stored content, and how far that has got.
create table erasures (
  project_id integer primary key references projects on delete cascade,
  requested_at timestamptz not null,
  finished_at timestamptz,
  after_trace_id uuid,
  traces_done integer not null default 0,
  traces_total integer not null
);

-- Projects that have lost traces, whose names may still stand in series, resources and issues.
create table sweeps (
  project_id integer primary key references projects on delete cascade,
  requested_at timestamptz not null
);

-- Set by a sweep that found the row unused, and cleared by whoever uses it next.
alter table series add column doubted_by uuid;
alter table resources add column doubted_by uuid;
