-- Copies the one instance that exists. Each copy has an operation, a queue row and ten events.
-- In each project, one in a hundred has each of the values that the lists ask for, and one in ten is due.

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
         'id', gen_random_uuid(), 'operation_id', gen_random_uuid(), 'project_id', p.id, 'project', p.name,
         'name', 'copy-' || n,
         'environment', CASE WHEN n / :projects % 50 = 0 THEN 'prod' ELSE 'dev' END,
         'blueprint', CASE WHEN n / :projects % 100 = 1 THEN 'postgres' ELSE model.blueprint END,
         'version', CASE WHEN n / :projects % 100 = 2 THEN '0.9.0' ELSE model.version END,
         'phase', CASE WHEN n / :projects % 100 = 3 THEN 'Failed' ELSE model.phase END,
         'labels', json_build_object('team', 't' || n / :projects % 100))) copy;

INSERT INTO operations
SELECT copy.*
FROM operations model, instances i,
     json_populate_record(model, json_build_object(
         'id', i.operation_id, 'instance_id', i.id, 'project_id', i.project_id, 'project', i.project,
         'environment', i.environment, 'name', i.name)) copy
WHERE i.id <> model.instance_id;

INSERT INTO queue (id, kind, project_id, run_at)
SELECT id, 'instance', project_id, now() + (random() - 0.1) * interval '10 days' FROM instances
ON CONFLICT DO NOTHING;

SELECT sequence_events();

INSERT INTO events (position, type, actor, project_id, project, environment, instance_id, resource_version,
                    operation_id, data)
SELECT (SELECT head FROM feed) + row_number() OVER (), model.type, model.actor, i.project_id, i.project,
       i.environment, i.id, turn, i.operation_id, model.data
FROM (SELECT * FROM events WHERE type = 'instance.statusChanged' LIMIT 1) model, instances i,
     generate_series(1, 10) turn
WHERE i.id <> model.instance_id;
