CREATE SCHEMA IF NOT EXISTS faildna;

-- One row. A writer locks it while it numbers entries, so sequence order is commit order
-- and a reader's cursor skips nothing.
CREATE TABLE faildna.head (
    single   boolean PRIMARY KEY DEFAULT true CHECK (single),
    team     text NOT NULL,
    schema   integer NOT NULL,
    sequence bigint NOT NULL
);
INSERT INTO faildna.head (team, schema, sequence) VALUES (gen_random_uuid()::text, 0, 0);

-- A random token for each write. A client that no longer finds the last one it saw knows
-- that the server was restored from a backup.
CREATE TABLE faildna.writes (sequence bigint PRIMARY KEY, token text NOT NULL);
INSERT INTO faildna.writes VALUES (0, '');

-- The truth: an append-only log. Only a tombstone removes rows.
CREATE TABLE faildna.entries (
    sequence bigint PRIMARY KEY,
    id       text COLLATE "C" NOT NULL UNIQUE,
    incident text COLLATE "C" NOT NULL,
    kind     text NOT NULL,
    version  integer NOT NULL,
    body     text NOT NULL,
    source   text NOT NULL,
    evidence boolean NOT NULL
);
CREATE INDEX entries_by_incident ON faildna.entries (incident, evidence);
CREATE INDEX entries_by_kind ON faildna.entries (kind, version);

-- Who is running an action on a service. A row, because a connection pooler breaks session
-- locks, and the action may be a restart of this very server.
CREATE TABLE faildna.leases (
    service text PRIMARY KEY,
    token   text NOT NULL,
    holder  text NOT NULL,
    expires timestamptz NOT NULL
);

-- Derived. The keywords are a sparse vector, so that pgvector scores them too.
CREATE TABLE faildna.cards (
    entry      text COLLATE "C" PRIMARY KEY,
    incident   text COLLATE "C" NOT NULL,
    version    integer NOT NULL,
    name       bigint NOT NULL,
    text       text COLLATE "C" NOT NULL,
    signatures bigint[] NOT NULL,
    terms      sparsevec NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX cards_by_name ON faildna.cards (name);
CREATE INDEX cards_by_text ON faildna.cards (text);

-- Derived. There is no approximate index: it could hide a failure.
CREATE TABLE faildna.vectors (
    text      text COLLATE "C" NOT NULL,
    space     text COLLATE "C" NOT NULL,
    passage   integer NOT NULL,
    embedding halfvec NOT NULL,
    PRIMARY KEY (text, space, passage)
) WITH (toast_tuple_target = 8160);
