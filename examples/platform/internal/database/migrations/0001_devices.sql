-- Times are microseconds since 1970, which both databases store and order alike.

CREATE TABLE users (
    id TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE devices (
    user_id      TEXT   NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    id           TEXT   NOT NULL CHECK (length(id) BETWEEN 1 AND 255),
    token        TEXT   NOT NULL CHECK (length(token) BETWEEN 1 AND 512),
    platform     TEXT   NOT NULL,
    vendor       TEXT   NOT NULL,
    name         TEXT   CHECK (length(name) <= 255),
    last_seen_at BIGINT NOT NULL,
    disabled_at  BIGINT,
    PRIMARY KEY (user_id, id)
);

CREATE UNIQUE INDEX devices_by_token ON devices (token);
