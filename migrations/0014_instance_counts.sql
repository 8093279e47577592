-- Its sums are the numbers of live instances, so that a scrape need not count them. A change adds rows and updates
-- none, so that no writer waits for another. Workers fold the rows together.
CREATE TABLE instance_counts (
    phase text NOT NULL,
    instances bigint NOT NULL,
    stale bigint NOT NULL,
    held bigint NOT NULL
);

-- A cluster that is stopped every night cannot be observed either, and must not raise an alert.
CREATE FUNCTION counts_as_stale(stale boolean, message text) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN stale AND message NOT LIKE '%: Stopped: %';

CREATE FUNCTION count_instance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.deleted_at IS NULL THEN
        INSERT INTO instance_counts
        VALUES (OLD.phase, -1, -counts_as_stale(OLD.stale, OLD.message)::int, -(OLD.hold IS NOT NULL)::int);
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.deleted_at IS NULL THEN
        INSERT INTO instance_counts
        VALUES (NEW.phase, 1, counts_as_stale(NEW.stale, NEW.message)::int, (NEW.hold IS NOT NULL)::int);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER counted AFTER INSERT OR DELETE ON instances FOR EACH ROW EXECUTE FUNCTION count_instance();
CREATE TRIGGER recounted AFTER UPDATE ON instances FOR EACH ROW
    WHEN (OLD.phase <> NEW.phase OR OLD.stale OR NEW.stale
          OR (OLD.hold, OLD.deleted_at) IS DISTINCT FROM (NEW.hold, NEW.deleted_at))
    EXECUTE FUNCTION count_instance();

-- Creating the triggers has locked out writers, so no change falls between this and them.
INSERT INTO instance_counts
SELECT phase, count(*), count(*) FILTER (WHERE counts_as_stale(stale, message)), count(hold)
FROM instances WHERE deleted_at IS NULL GROUP BY phase;
