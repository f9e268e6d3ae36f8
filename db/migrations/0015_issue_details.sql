-- Counts the changes to the triage, so that a request can say which one it saw.
alter table issues add column version integer not null default 0;

alter table issues add column owner text;
alter table issues add column ticket_url text;
alter table issues add column note text;
