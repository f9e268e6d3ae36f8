-- How many spans each of a series' entries stands for. Null is 1.
alter table series add column weight double precision;
