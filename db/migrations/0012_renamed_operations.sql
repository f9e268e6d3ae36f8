-- The operation that a series' spans had by the rules of 0.1.0. Only names that were in use then are ever stored here,
-- and the series of that time list them, so a project that began later has none.
alter table series add column former_operation text;
update series set former_operation = operation;
create index series_renamed on series (project_id, former_operation) where former_operation <> operation;

alter table issues
  -- When operations were renamed, on the issues from before that and on those that took over from them.
  add column renamed_at timestamptz,
  -- The issues that it took over from.
  add column former_ids text[] not null default '{}';
update issues set renamed_at = now();
