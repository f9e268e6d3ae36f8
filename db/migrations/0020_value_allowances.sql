-- The day that a series was first stored, so that a restart grants no second allowance of new values.
alter table series add column first_used date;
alter table series alter column first_used set default (now() at time zone 'utc')::date;

-- On the entry that stands for a run with an agent, but no call and no failed step.
alter table series add column agent_only boolean;

create index series_overflowed on series (project_id) where service = '(other)' or environment = '(other)' or release = '(other)' or operation = '(other)' or prompt_version = '(other)' or model = '(other)' or provider = '(other)';
