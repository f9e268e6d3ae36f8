alter table projects add column link_templates jsonb not null default '[]';
