-- Finds the long calls that ended in a window. Every other call began within a minute of it.
create index entries_long_by_end
  on entries (project_id, (((start_time at time zone 'UTC') + duration_ms * interval '1 millisecond') at time zone 'UTC'))
  where duration_ms > 60000;
