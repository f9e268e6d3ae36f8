alter table alert_rules
  add column only_if_unusual boolean not null default false,
  add column once_per_incident boolean not null default false;

-- When it was last turned on or given new settings. What failed to reach it before then is worth sending again.
alter table channels add column renewed_at timestamptz not null default 'epoch';
