-- Finds the long calls that ended in a window. Every other call began within a minute of it.
create index entries_long_by_end
  on entries (project_id, (((start_time at time zone 'UTC') + duration_ms * interval '1 millisecond') at time zone 'UTC'))
  where duration_ms > 60000;

-- Stored measurements went by the start, which their links must go on doing, and told nothing of what was unknown.
update alerts set
  at_firing = at_firing || jsonb_build_object('at', 'start', 'known', null, 'unpriced_share', 0, 'evidence_calls', at_firing -> 'calls'),
  last_breach = last_breach || jsonb_build_object('at', 'start', 'known', null, 'unpriced_share', 0, 'evidence_calls', last_breach -> 'calls'),
  latest = latest || jsonb_build_object('at', 'start', 'known', null, 'unpriced_share', 0, 'evidence_calls', latest -> 'calls');
update alert_rules
  set reading = reading || jsonb_build_object('at', 'start', 'known', null, 'unpriced_share', 0, 'evidence_calls', reading -> 'calls', 'cannot_judge', null)
  where jsonb_typeof(reading) = 'object';
update incidents
  set figures = jsonb_set(figures, '{total}', (figures -> 'total') || jsonb_build_object('at', 'start', 'known', null, 'unpriced_share', 0, 'evidence_calls', figures #> '{total,calls}'))
  where jsonb_typeof(figures) = 'object';
