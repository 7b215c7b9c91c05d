-- The truth: an append-only log. Only a tombstone removes rows.
CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    incident TEXT NOT NULL,
    kind     TEXT NOT NULL,
    version  INTEGER NOT NULL,
    body     TEXT NOT NULL,
    source   TEXT NOT NULL,
    -- Whether it can bear on a verdict; the rest only describe an incident.
    evidence INTEGER NOT NULL,
    -- Whether the team database is known to hold it.
    shared   INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_by_incident ON entries (incident, evidence);
CREATE INDEX entries_waiting ON entries (position) WHERE shared = 0;

-- The index's version, and how far a mirror has read the team's log.
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Everything below is derived from the log, and can be rebuilt.

-- Hashes of the ids, contents and places by which an entry is looked up.
CREATE TABLE marks (
    mark     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (mark, position)
) STRICT, WITHOUT ROWID;

-- The keywords and signatures of each current incident entry.
CREATE TABLE cards (
    position INTEGER PRIMARY KEY,
    -- Digest of the passages to embed.
    text     TEXT NOT NULL,
    -- It holds a failure, so it is embedded first.
    urgent   INTEGER NOT NULL,
    packed   BLOB NOT NULL
) STRICT;
CREATE INDEX cards_by_text ON cards (text);

-- One signed byte a dimension, passage after passage. Empty if the provider refused the text.
CREATE TABLE vectors (
    text   TEXT NOT NULL,
    space  TEXT NOT NULL,
    shared INTEGER NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (text, space)
) STRICT;
CREATE INDEX vectors_waiting ON vectors (shared) WHERE shared = 0;
CREATE TABLE spaces (space TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Cards and vectors again, packed by position, because a search reads them all and a row
-- each would take twenty times as long. The cards' space is ''.
CREATE TABLE shelves (
    space TEXT NOT NULL,
    shelf INTEGER NOT NULL,
    data  BLOB NOT NULL,
    PRIMARY KEY (space, shelf)
) STRICT;
