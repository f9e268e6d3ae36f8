-- The operation is that of the highest span so far, in a run that still goes on.
alter table series add column provisional boolean;

-- The filters that its messages linked to, before its calls got the operation that they have now.
alter table alerts add column former_filters text[] not null default '{}';
