-- The kept attributes that counts go by. The version tells a batch that they changed while it was being derived.
alter table projects add column dimensions jsonb not null default '[]';
alter table projects add column dimensions_version integer not null default 0;

-- Their values by name, such as {"attr.flag": "on"}.
alter table series add column own jsonb;
create index series_own_overflowed on series (project_id) where own @? '$.* ? (@ == "(other)")';
