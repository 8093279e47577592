-- Copies the one instance that exists. Each copy has an operation, a revision, a queue row and three events.
-- In each project, one in a hundred has each of the values that the lists ask for. Ids rise, as Sutler's do.
--
-- Scaled down, at both sizes alike: a real instance has about twice as many events, and a copy has no inventory,
-- claims or secrets, which nothing that is measured reads.
BEGIN;
SET LOCAL maintenance_work_mem = '1GB';
SELECT sequence_events();

-- Building an index afterwards is several times as fast as adding to it.
CREATE TEMPORARY TABLE set_aside ON COMMIT DROP AS
SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition FROM pg_index
WHERE NOT indisprimary AND indrelid::regclass::text IN ('instances', 'operations', 'queue', 'events')
ORDER BY indexrelid;
DO $$ BEGIN EXECUTE (SELECT 'DROP INDEX ' || string_agg(name, ', ') FROM set_aside); END $$;

INSERT INTO projects (id, name, spec)
SELECT gen_random_uuid(), 'p' || lpad(n::text, 3, '0'), spec
FROM projects, generate_series(0, :projects - 1) n;

INSERT INTO project_viewers (principal, project_id)
SELECT 'token:user:developer', id FROM projects WHERE name = 'p050';

INSERT INTO instances
SELECT copy.*
FROM instances model,
     generate_series(0, :instances - 1) n
     JOIN projects p ON p.name = 'p' || lpad((n % :projects)::text, 3, '0'),
     json_populate_record(model, json_build_object(
         'id', lpad(to_hex(n), 32, '0'), 'operation_id', lpad(to_hex(n), 32, '0'),
         'project_id', p.id, 'project', p.name, 'name', 'copy-' || n,
         -- Older than the retention, as most of a large fleet is.
         'created_at', now() - interval '1 year' + n * interval '1 second',
         'environment', CASE WHEN n / :projects % 50 = 0 THEN 'prod' ELSE 'dev' END,
         'blueprint', CASE WHEN n / :projects % 100 = 1 THEN 'postgres' ELSE model.blueprint END,
         'version', CASE WHEN n / :projects % 100 = 2 THEN '0.9.0' ELSE model.version END,
         'phase', CASE WHEN n / :projects % 100 = 3 THEN 'Failed' ELSE model.phase END,
         'labels', json_build_object('team', 't' || n / :projects % 100))) copy;

-- From here on, foreign keys are not checked.
SET LOCAL session_replication_role = replica;

INSERT INTO operations
SELECT copy.*
FROM operations model, instances i,
     json_populate_record(model, json_build_object(
         'id', i.operation_id, 'instance_id', i.id, 'project_id', i.project_id, 'project', i.project,
         'environment', i.environment, 'name', i.name, 'ended_at', i.created_at)) copy
WHERE i.id <> model.instance_id;

INSERT INTO revisions (instance_id, generation, spec, operation_id, actor)
SELECT i.id, model.generation, model.spec, i.operation_id, model.actor FROM revisions model, instances i
WHERE i.id <> model.instance_id;

-- The backlog is as long at both sizes, and is spread over all projects. The rest falls due after the run.
INSERT INTO queue (id, kind, project_id, priority, run_at)
SELECT id, 'instance', project_id, 2,
       now() + (1 + random()) * CASE WHEN random() * :instances < :due THEN interval '-1 hour' ELSE interval '1 day' END
FROM instances
ON CONFLICT DO NOTHING;

INSERT INTO events (position, type, actor, project_id, project, environment, instance_id, resource_version,
                    operation_id, data)
SELECT (SELECT head FROM feed) + row_number() OVER (), model.type, model.actor, i.project_id, i.project,
       i.environment, i.id, turn, i.operation_id, model.data
FROM (SELECT * FROM events WHERE type = 'instance.statusChanged' LIMIT 1) model, instances i,
     generate_series(1, 3) turn
WHERE i.id <> model.instance_id;

DO $$ BEGIN EXECUTE (SELECT string_agg(definition, '; ') FROM set_aside); END $$;
COMMIT;
