-- Bad calls lie one to a page, so reading who made them from the table costs several times what this index does.
drop index entries_by_series;
create index entries_by_series on entries (series_id, start_time)
  include (trace_id, trace_start_time, trace_duration_ms, trace_tokens, user_id, session_id);
