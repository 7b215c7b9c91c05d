-- The index by wording. It is all derived, and is no new version of the schema: release 0.1 goes on
-- writing the log without it, and whoever reads it reads the entries after its sequence too.
CREATE TABLE faildna.indexed (
    single   boolean PRIMARY KEY DEFAULT true CHECK (single),
    version  integer NOT NULL,
    sequence bigint NOT NULL
);
INSERT INTO faildna.indexed (version, sequence) VALUES (0, 0);

CREATE TABLE faildna.wordings (
    id         bigint PRIMARY KEY,
    text       text COLLATE "C" NOT NULL,
    signatures bigint[] NOT NULL,
    terms      sparsevec NOT NULL
) WITH (toast_tuple_target = 8160);

-- One for each record. Each record of a merged incident has the incident's summary, and all its keys.
CREATE TABLE faildna.summaries (
    wording bigint NOT NULL,
    rank    smallint NOT NULL,
    record  text COLLATE "C" NOT NULL,
    merged  text[] NOT NULL,
    harmed  bigint,
    packed  bytea NOT NULL
);
CREATE INDEX summaries_by_wording ON faildna.summaries (wording, rank);
CREATE INDEX summaries_by_record ON faildna.summaries (record);
CREATE INDEX summaries_harmed ON faildna.summaries (harmed, wording) WHERE harmed IS NOT NULL;

-- Whoever may read or write the older index may do the same here.
DO $$
DECLARE granted record;
BEGIN
    FOR granted IN
        SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE oid = 'faildna.cards'::regclass
    LOOP
        EXECUTE format('GRANT %s ON faildna.indexed, faildna.wordings, faildna.summaries TO %s',
            granted.privilege_type, granted.role);
    END LOOP;
END $$;
