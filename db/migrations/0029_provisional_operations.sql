-- The operation is that of the highest span so far, in a run that still goes on.
alter table series add column provisional boolean;

-- The provisional operations under which its calls were counted.
alter table alerts add column former_groups text[] not null default '{}';
