-- The stretches of time in which some copy of the app could take spans in. They may overlap.
create table uptimes (
  began_at timestamptz primary key,
  seen_at timestamptz not null
);

-- So that the stop for this upgrade counts as downtime.
insert into uptimes select max(evaluated_at), max(evaluated_at) from alert_rules where enabled having max(evaluated_at) is not null;
