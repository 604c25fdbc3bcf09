-- +goose Up
-- How many pull requests this one cherry-picks or reverts. Its data names them.
ALTER TABLE checked_pulls ADD COLUMN dependencies integer NOT NULL DEFAULT 0;
