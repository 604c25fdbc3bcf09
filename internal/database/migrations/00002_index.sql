-- What relnote has read from GitHub. All of it can be read again. The data columns hold JSON.

-- +goose Up
CREATE TABLE repositories (
    id           bigint PRIMARY KEY,
    installation bigint NOT NULL,
    data         bytea NOT NULL,
    upcoming     bytea
);
CREATE INDEX repositories_by_installation ON repositories (installation);

CREATE TABLE checked_pulls (
    repository bigint NOT NULL,
    number     bigint NOT NULL,
    head       text NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (repository, number)
);
CREATE INDEX checked_pulls_by_head ON checked_pulls (repository, head);

CREATE TABLE merged_pulls (
    repository bigint NOT NULL,
    number     bigint NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (repository, number)
);

CREATE TABLE releases (
    repository bigint NOT NULL,
    name       text NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (repository, name)
);

CREATE TABLE items (
    repository bigint NOT NULL,
    name       text NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (repository, name)
);
