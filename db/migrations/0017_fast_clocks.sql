-- How long after its arrival a span claimed to end, where that was over a minute. Its own times stay as they were sent.
alter table spans add column ahead_ms integer;
-- The same, rounded, so that the coverage page can name the service from the counts.
alter table series add column clock_ahead text;
