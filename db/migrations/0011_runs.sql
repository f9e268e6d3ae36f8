-- A finished run has an entry of its own, whose series is the only kind with an ending.
alter table series add column ending text;

alter table traces
  -- Null for a trace that is no run, and until an older trace is derived again.
  add column ending text,
  add column deciding_span_id bytea,
  add column agent_name text,
  -- When the derived rows are next due: the trace has grown, or it is a run that will then count as finished.
  add column derive_at timestamptz;
update traces set derive_at = now() where unsettled;
alter table traces drop column unsettled;
create index traces_due on traces (derive_at) where derive_at is not null;

alter table entries
  -- Null while the trace may still grow, so that a new span does not rewrite the entries before it.
  alter column trace_duration_ms drop not null,
  alter column trace_tokens drop not null,
  -- While it may, a hash of the row, by which deriving a trace again leaves it alone.
  add column digest bigint;
