-- What channels have yet to be told about an issue. Those that are already here are no news.
alter table issues add column news text;
alter table issues alter column news set default 'new';
create index issues_with_news on issues (project_id) where news is not null;

alter table channels add column issue_events text[] not null default '{}';
