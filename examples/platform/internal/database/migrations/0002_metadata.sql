-- version counts the organisation's writes. A sequence would not do: it leaves
-- gaps, and lets a later number commit first.
CREATE TABLE organisations (
    id      TEXT   NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL
);

-- A row is both an entry of an item's history and an event.
CREATE TABLE changes (
    org_id         TEXT   NOT NULL REFERENCES organisations (id),
    version        BIGINT NOT NULL,
    type           TEXT   NOT NULL,
    name           TEXT   NOT NULL,
    parent_version BIGINT NOT NULL,
    content        TEXT, -- JSON, or NULL for a deletion
    changed_by     TEXT   NOT NULL,
    changed_at     BIGINT NOT NULL,
    PRIMARY KEY (org_id, version)
);

CREATE INDEX changes_by_item ON changes (name, type, org_id, version);

-- Each item that exists, as its last change left it.
CREATE TABLE items (
    org_id     TEXT   NOT NULL REFERENCES organisations (id),
    type       TEXT   NOT NULL,
    name       TEXT   COLLATE BINARY NOT NULL,
    version    BIGINT NOT NULL,
    content    TEXT   NOT NULL,
    updated_by TEXT   NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (org_id, type, name)
);
