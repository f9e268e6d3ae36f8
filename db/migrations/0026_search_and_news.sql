-- These two index only 16 bits of an id. Postgres stores an equal key once, so a row costs about a third of what it
-- would by the whole id, and a look-up reads one row in 65,536.
create index spans_by_id on spans ((get_byte(span_id, 6) * 256 + get_byte(span_id, 7)));
-- A hash of the provider's id for the response. Null until an older trace is derived again.
alter table entries add column response_hash bigint;
create index entries_by_response on entries ((response_hash % 65536)) where response_hash is not null;

-- By the server's clock: when the trace was first listed, which older traces lack, and when after that it last
-- gained an outcome and its run finished.
alter table traces add column arrived_at timestamptz, add column flagged_at timestamptz, add column finished_at timestamptz;
create index traces_by_news on traces (project_id, greatest(coalesce(arrived_at, start_time), flagged_at, finished_at));

-- When each kept attribute began to be kept, in milliseconds by its key. Unknown for those kept until now.
alter table projects add column kept_since jsonb not null default '{}';

-- The rows that an Export menu counted, in order: 16 bytes for a trace's id, and 8 more for a call's.
create table export_snapshots (
  id uuid primary key default gen_random_uuid(),
  project_id integer not null references projects on delete cascade,
  taken_at timestamptz not null,
  traces bytea not null,
  calls bytea not null
);
