-- Set by an import into an empty project of its own, and cleared by the first live request. Only then may an import lift the retention.
alter table projects add column holds_only_imports boolean not null default false;
