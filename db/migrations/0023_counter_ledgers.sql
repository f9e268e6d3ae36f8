-- How much of a project's latest calls and runs the copies of the app have added to their Prometheus counters.
create table counter_ledgers (
  project_id integer primary key references projects on delete cascade,
  counted_from timestamptz not null,
  counted_until timestamptz not null,
  -- Labels are hashed, so it holds no sender's words.
  marks text not null,
  traces_deleted boolean not null default false
);
