-- Times are milliseconds since 1970 on the database's clock.

-- +goose Up
CREATE TABLE write_probe (filler bytea NOT NULL);

CREATE TABLE queue_jobs (
    key           text PRIMARY KEY,
    installation  bigint NOT NULL,
    priority      integer NOT NULL,
    gen           bigint NOT NULL,            -- counts marks, and so numbers the hints
    since         bigint NOT NULL,            -- when the unfinished work first fell due
    run_at        bigint NOT NULL,            -- may be claimed from then; while it runs, the lease's end
    held_until    bigint NOT NULL DEFAULT 0,  -- no mark moves run_at before this
    next_at       bigint,                     -- earliest time among the marks since the last claim
    next_priority integer,                    -- and their most urgent priority
    token         text,                       -- names the lease
    dropped       boolean NOT NULL DEFAULT FALSE,  -- the run in progress is not to be retried
    attempts      integer NOT NULL DEFAULT 0,
    outcome       text NOT NULL DEFAULT '',   -- of the last run, unless it succeeded
    streak        integer NOT NULL DEFAULT 0, -- runs in a row with that outcome
    error         text NOT NULL DEFAULT ''
);
CREATE INDEX queue_jobs_by_time ON queue_jobs (run_at);
CREATE INDEX queue_jobs_by_lane ON queue_jobs (installation, priority, run_at);

CREATE TABLE queue_hints (
    key  text NOT NULL,
    gen  bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (key, gen)
);

CREATE TABLE queue_deliveries (
    id      text PRIMARY KEY,
    seen_at bigint NOT NULL
);
CREATE INDEX queue_deliveries_by_time ON queue_deliveries (seen_at);

CREATE TABLE queue_pauses (
    installation bigint PRIMARY KEY,
    ends_at      bigint NOT NULL
);

CREATE TABLE queue_buckets (
    bucket  text PRIMARY KEY,
    taken   bigint NOT NULL,  -- the number of the last slot
    ends_at bigint NOT NULL   -- when that slot leaves its window
);

CREATE TABLE queue_slots (
    bucket  text NOT NULL REFERENCES queue_buckets ON DELETE CASCADE,
    number  bigint NOT NULL,
    ends_at bigint NOT NULL,
    PRIMARY KEY (bucket, number)
);
CREATE INDEX queue_slots_by_time ON queue_slots (bucket, ends_at);
