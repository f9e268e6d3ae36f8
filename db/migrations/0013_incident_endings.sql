-- Why an incident ended: the resolution of its last alert, or by_hand.
alter table incidents add column resolution text;
update incidents i set resolution = case
    when (select text from incident_events where incident_id = i.id and kind = 'resolved' order by id desc limit 1) <> ''
    then 'recovered' else 'by_hand' end
  where resolved_at is not null;

-- An incident whose rule was changed, paused or deleted was left open. One that a person has reopened since stays so.
with ended as (
  update incidents i set state = 'resolved', resolved_at = last.resolved_at, resolution = last.resolution, refresh_at = now()
  from (select distinct on (incident_id) incident_id, resolved_at, resolution from alerts order by incident_id, resolved_at desc nulls first) last
  where last.incident_id = i.id and last.resolved_at is not null and i.resolved_at is null and i.threshold is not null
    and not exists (select from incident_events e where e.incident_id = i.id and e.kind = 'reopened' and e.time >= last.resolved_at)
  returning i.id, i.project_id, i.resolved_at
)
insert into incident_events (project_id, incident_id, time, kind, text)
  select project_id, id, resolved_at, 'closed', 'Its last alert ended without a recovery.' from ended;
