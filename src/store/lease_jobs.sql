-- $1 free slots, $2 the most jobs of one project, $3 the project of each running job, $4 the lease in seconds,
-- $5 the priorities, in the order in which to serve them.
-- Its cost does not grow with the queue, and grows with the number of projects only under a backlog.
WITH oldest AS (
    SELECT project_id FROM queue WHERE run_at <= now() AND kind <> '' ORDER BY run_at LIMIT 64
), requested AS (
    SELECT project_id FROM queue WHERE run_at <= now() AND priority < 2 ORDER BY run_at LIMIT 64
), preferred AS (
    -- Only if these are all the projects that have requested work, since the others would wait behind them.
    SELECT project_id FROM requested WHERE (SELECT count(*) FROM requested) < 64 AND ($5::smallint[])[1] < 2
), candidates AS (
    SELECT DISTINCT project_id FROM oldest WHERE (SELECT count(*) FROM oldest) < 64
    UNION ALL
    SELECT id FROM projects WHERE (SELECT count(*) FROM oldest) = 64
), fewest_first AS (
    SELECT project_id, $2 - running AS room
    FROM candidates, cardinality(array_positions($3::uuid[], project_id)) running
    WHERE running < $2 ORDER BY running, project_id NOT IN (TABLE preferred), random()
), served AS MATERIALIZED (
    SELECT project_id, room FROM fewest_first,
        LATERAL (SELECT FROM queue WHERE project_id = fewest_first.project_id AND run_at <= now() ORDER BY run_at LIMIT 1) due
    LIMIT $1
), chosen AS (
    SELECT id, date_part('epoch', now() - run_at) AS waited FROM served, LATERAL (
        SELECT id, run_at FROM unnest($5::smallint[]) turn, LATERAL (
            SELECT id, run_at FROM queue WHERE project_id = served.project_id AND priority = turn AND run_at <= now()
            ORDER BY run_at LIMIT room FOR UPDATE SKIP LOCKED
        ) of_priority
        LIMIT least(room, $1 / (SELECT count(*) FROM served))
    ) due
), leased AS (
    UPDATE queue SET lease = gen_random_uuid(), woken = false, run_at = now() + make_interval(secs => $4)
    WHERE id = ANY(ARRAY(SELECT id FROM chosen))
    RETURNING id, kind, project_id, lease, setbacks
)
-- A lease that a crash of Postgres undoes is only a lease lost, so this statement does not wait for the disk.
SELECT leased.*, waited, pause.*
FROM (
    SELECT set_config('synchronous_commit', 'off', true), CASE
        WHEN (SELECT count(*) FROM leased) BETWEEN 1 AND (SELECT count(*) FROM oldest) - 1 THEN 0
        ELSE date_part('epoch', (SELECT min(run_at) FROM queue WHERE run_at > now() AND kind <> '') - now())
    END AS again_in
) pause
LEFT JOIN (leased JOIN chosen USING (id)) ON true
