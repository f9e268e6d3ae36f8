-- A deleted channel is kept, out of sight, until the pages that it opened are closed.
alter table channels add column deleted_at timestamptz;
