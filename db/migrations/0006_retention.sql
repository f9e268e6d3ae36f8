-- What holds for every copy of the app. It has exactly one row.
create table server_settings (
  only_row boolean primary key default true check (only_row),
  -- For projects without their own. 0 keeps everything. So does null, which means that nobody has chosen yet.
  retention_days integer check (retention_days >= 0),
  -- The one project that the demo made, and may write to.
  demo_project_id integer references projects on delete set null
);

-- Not an update, which Citus would send to a worker that has `series` and none of the other tables.
insert into server_settings (retention_days, demo_project_id) select
  -- Until now the retention was not stored, and what a database holds cannot tell 30 days from 90 or from for ever.
  case when exists (select from series) then null else 30 end,
  -- A project that the demo made has the name that it gave, exactly its services, and no key for other senders.
  (
    select id from projects p
    where slug = 'demo' and name = 'Demo'
      and not exists (select from credentials where project_id = p.id and kind = 'ingest_key')
      and id in (
        select project_id from (select distinct project_id, service collate "C" as service from series) served
        group by project_id
        having array_agg(service order by service)
          = '{dev-agents,docs-api,editor,invoice-worker,search-api,support-agent,ticket-worker}'
      )
  );
