-- How far pruning has got, so that a round looks only at what has aged since the last. Most old operations are the
-- latest of a live instance, and stay.
CREATE TABLE pruning (
    -- `operations` by when they ended, and `instances` by when they were deleted.
    history text PRIMARY KEY,
    through timestamptz NOT NULL DEFAULT '-infinity'
);
INSERT INTO pruning (history) VALUES ('operations'), ('instances');

-- As with the indexes of lists, `<> ''` keeps these from other queries.
CREATE INDEX instances_by_deletion ON instances (deleted_at) WHERE deleted_at IS NOT NULL AND name <> '';
CREATE INDEX operations_by_end ON operations (ended_at) WHERE ended_at IS NOT NULL AND kind <> '';
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
