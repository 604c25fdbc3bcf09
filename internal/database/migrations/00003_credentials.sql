-- +goose Up
-- The App that the set-up page registered. There is at most one.
CREATE TABLE credentials (
    id     integer PRIMARY KEY CHECK (id = 1),
    app_id bigint NOT NULL,
    value  text NOT NULL  -- setup.Credentials as JSON
);
