-- A call's list price in billionths of a US dollar. Null where none is known, as for all calls until they are derived again.
alter table entries add column cost_nanos bigint;

-- The tokens that `priced_tokens` leaves out have no price, so what was counted before reads as unknown and not as free.
alter table entry_count_changes add column cost_nanos bigint not null default 0, add column priced_tokens bigint not null default 0;
alter table entry_counts add column cost_nanos bigint not null default 0, add column priced_tokens bigint not null default 0;

-- The days that were counted before calls had prices. Each goes once its counts that have outlived their spans have a cost.
create table unpriced_days (
  project_id integer not null references projects on delete cascade,
  day timestamptz not null,
  primary key (project_id, day)
);
insert into unpriced_days
select distinct project_id, date_bin('1 day', bucket, 'epoch')
from (
  select project_id, bucket from entry_counts where grain_minutes = 1440
  union all select project_id, bucket from entry_count_changes
) counted
where project_id in (select id from projects);

-- How far back a project's traces have been derived again. The place was by trace id, and is now by time.
delete from reclassify_progress;
alter table reclassify_progress drop column after_trace_id,
  -- Also those of the current rules, as `lastword reclassify` asks.
  add column every_trace boolean not null,
  -- The last trace that was looked at. Null before the first.
  add column reached_time timestamptz,
  add column reached_trace_id uuid,
  add column finished boolean not null,
  -- The end of the newest entry that came out with another ending, or with another price.
  add column endings_revised_until timestamptz,
  add column prices_revised_until timestamptz;
