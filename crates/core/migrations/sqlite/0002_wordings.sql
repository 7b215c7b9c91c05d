-- The index goes by wording. Only derived tables change, and none is copied, so this takes no time.
-- The former index nominates until the new one is filled, and is then emptied.
ALTER TABLE cards RENAME TO former_cards;
ALTER TABLE shelves RENAME TO former_shelves;
-- No name stays, so that a process of release 0.1 that is still running fails, and answers nothing wrong.
ALTER TABLE marks RENAME TO entry_marks;

-- The keywords and signatures of each different wording.
CREATE TABLE wordings (
    number INTEGER PRIMARY KEY,
    id     INTEGER NOT NULL UNIQUE,
    -- Digest of the passages to embed.
    text   TEXT NOT NULL,
    -- It has had a failure, so it is embedded first.
    urgent INTEGER NOT NULL,
    packed BLOB NOT NULL
) STRICT;
CREATE INDEX wordings_by_text ON wordings (text);

-- The evidence under each wording: a summary of each incident, side by side on the disk.
CREATE TABLE summaries (
    wording  INTEGER NOT NULL,
    rank     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    harmed   INTEGER,
    packed   BLOB NOT NULL,
    PRIMARY KEY (wording, rank, position)
) STRICT, WITHOUT ROWID;

-- Each record of each incident. Times are in microseconds.
CREATE TABLE records (
    -- Of the incident's first entry.
    position INTEGER NOT NULL,
    -- 0 for the record that the others were merged into.
    place    INTEGER NOT NULL,
    incident TEXT NOT NULL,
    wording  INTEGER NOT NULL,
    rank     INTEGER NOT NULL,
    service  INTEGER NOT NULL,
    is_open  INTEGER NOT NULL,
    -- The complement of its start, so that the newest comes first.
    age      INTEGER NOT NULL,
    active   INTEGER NOT NULL,
    harmed   INTEGER,
    PRIMARY KEY (position, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX records_by_age ON records (age, incident, service, is_open, active, rank) WHERE place = 0;
CREATE INDEX records_merged ON records (place) WHERE place > 0;
CREATE INDEX records_open ON records (active) WHERE is_open = 1;
CREATE INDEX records_open_on ON records (service, active) WHERE is_open = 1;
CREATE INDEX records_harmed ON records (harmed, wording) WHERE harmed IS NOT NULL;

-- How many entries the literal search holds a line for, by the line's hash.
CREATE TABLE lines (line INTEGER PRIMARY KEY, holders INTEGER NOT NULL) STRICT;

-- Keywords and vectors by wording, and texts by position, packed because a search reads them all
-- and a row each would take twenty times as long.
CREATE TABLE blocks (
    space TEXT NOT NULL,
    shelf INTEGER NOT NULL,
    data  BLOB NOT NULL,
    PRIMARY KEY (space, shelf)
) STRICT;
