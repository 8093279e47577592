-- Documents are `json`, since `jsonb` reorders keys and is slower to send.
-- Enumerations that may grow are plain text.

CREATE TABLE installation (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    -- Events up to this position have been pruned.
    events_pruned_through bigint NOT NULL DEFAULT 0,
    -- Hides the positions in event cursors, which would tell one project how busy the others are.
    cursor_key uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO installation DEFAULT VALUES;

-- Tells a wrong key from the right one before anything is encrypted with it.
CREATE TABLE encryption_keys (
    id text PRIMARY KEY,
    fingerprint bytea NOT NULL
);

-- Every ciphertext. The owner is an instance, or an operation that proposes or plans a change.
CREATE TABLE secrets (
    owner uuid NOT NULL,
    slot text NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL,
    PRIMARY KEY (owner, slot)
);

CREATE TABLE projects (
    id uuid PRIMARY KEY,
    name text COLLATE "C" NOT NULL,
    spec json NOT NULL,
    generation bigint NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz
);
CREATE UNIQUE INDEX projects_by_name ON projects (name) WHERE deleted_at IS NULL;

-- Who has any role, from `projects.spec`, so that a list can be filtered in its own query.
CREATE TABLE project_viewers (
    principal text NOT NULL,
    project_id uuid NOT NULL REFERENCES projects,
    -- NULL for all of the project's environments.
    environment text
);
CREATE INDEX project_viewers_by_principal ON project_viewers (principal, project_id);

-- A deleted version keeps its row, so that its number is never used again.
CREATE TABLE blueprints (
    name text COLLATE "C" NOT NULL,
    version text NOT NULL,
    document json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz,
    PRIMARY KEY (name, version)
);

-- A deleted instance keeps its row, for its history and its inventory's tombstones.
CREATE TABLE instances (
    id uuid PRIMARY KEY,
    project_id uuid NOT NULL REFERENCES projects,
    project text COLLATE "C" NOT NULL,
    environment text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    suffix text NOT NULL,
    tags json NOT NULL,
    placement json NOT NULL,
    blueprint text NOT NULL,
    variant text,
    variant_reason text,

    generation bigint NOT NULL,
    version text NOT NULL,
    parameters json NOT NULL,
    labels json NOT NULL,
    "values" json NOT NULL,
    deletion_protection boolean NOT NULL,
    expires_at timestamptz,
    -- The expiry that a warning was given for.
    warned_of_expiry timestamptz,

    resource_version bigint NOT NULL,
    operation_id uuid,
    hold text,
    -- A project's developers may release only a hold that one of them placed.
    held_by_member boolean NOT NULL DEFAULT false,

    phase text NOT NULL,
    observed_generation bigint NOT NULL DEFAULT 0,
    ready_generation bigint NOT NULL DEFAULT 0,
    message text NOT NULL DEFAULT '',
    stale boolean NOT NULL DEFAULT false,
    resources json NOT NULL DEFAULT '[]',
    outputs json NOT NULL DEFAULT '{}',
    secret_outputs text[] NOT NULL DEFAULT '{}',
    secrets_version bigint NOT NULL DEFAULT 0,

    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz
);
CREATE UNIQUE INDEX instances_by_name ON instances (project, environment, name) WHERE deleted_at IS NULL;
CREATE INDEX instances_deleted ON instances (project, environment, name) WHERE deleted_at IS NOT NULL;
-- Each filter of a list has an index in the list's order, so that a page costs the same however rare its rows are.
-- `<> ''` is always true. It keeps an index from queries that do not repeat it: while the table is small, the planner
-- would take any of them to look up a name, and would still be using that plan once the table had grown.
CREATE INDEX instances_by_environment ON instances (environment, project, name)
    WHERE deleted_at IS NULL AND environment <> '';
CREATE INDEX instances_by_blueprint ON instances (blueprint, project, environment, name)
    WHERE deleted_at IS NULL AND blueprint <> '';
CREATE INDEX instances_by_version ON instances (version, blueprint, project, environment, name)
    WHERE deleted_at IS NULL AND version <> '';
CREATE INDEX instances_by_phase ON instances (phase, project, environment, name)
    WHERE deleted_at IS NULL AND phase <> '';
CREATE INDEX instances_by_expiry ON instances (expires_at) WHERE deleted_at IS NULL AND expires_at IS NOT NULL;

-- An index of live instances by label. Unlike a GIN index, it is in the order of a list.
CREATE TABLE instance_labels (
    label text COLLATE "C",
    project text COLLATE "C",
    environment text COLLATE "C",
    name text COLLATE "C",
    PRIMARY KEY (label, project, environment, name)
);

-- Each label as `KEY` and as `KEY=VALUE`. No key has an equals sign.
CREATE FUNCTION label_terms(labels json) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
    SELECT unnest(ARRAY[key, key || '=' || value]) FROM json_each_text(labels)
$$;

CREATE FUNCTION index_labels() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND OLD.deleted_at IS NULL THEN
        DELETE FROM instance_labels
        WHERE label = ANY(ARRAY(SELECT label_terms(OLD.labels)))
          AND (project, environment, name) = (OLD.project, OLD.environment, OLD.name);
    END IF;
    IF NEW.deleted_at IS NULL THEN
        INSERT INTO instance_labels SELECT label_terms(NEW.labels), NEW.project, NEW.environment, NEW.name;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER labelled AFTER INSERT ON instances FOR EACH ROW
    WHEN (NEW.labels::text <> '{}') EXECUTE FUNCTION index_labels();
CREATE TRIGGER relabelled AFTER UPDATE ON instances FOR EACH ROW
    WHEN ((OLD.labels::text, OLD.deleted_at) IS DISTINCT FROM (NEW.labels::text, NEW.deleted_at))
    EXECUTE FUNCTION index_labels();

CREATE TABLE revisions (
    instance_id uuid NOT NULL REFERENCES instances,
    generation bigint NOT NULL,
    spec json NOT NULL,
    operation_id uuid NOT NULL,
    actor text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (instance_id, generation)
);

CREATE TABLE operations (
    id uuid PRIMARY KEY,
    instance_id uuid,
    project_id uuid NOT NULL,
    project text NOT NULL,
    environment text NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    generation bigint,
    origin json NOT NULL,
    consent json NOT NULL,
    proposal json,
    plan json,
    approvals json NOT NULL DEFAULT '[]',
    error json,
    deadline timestamptz,
    paused_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    started_at timestamptz,
    ended_at timestamptz
);
CREATE INDEX operations_by_instance ON operations (instance_id, id);
CREATE INDEX operations_awaiting_approval ON operations (id) WHERE status = 'AwaitingApproval';

-- One row for each instance, and one for each operation that needs a plan.
CREATE TABLE queue (
    id uuid PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('instance', 'plan')),
    project_id uuid NOT NULL,
    -- When it can next be claimed. While it is leased, that is when the lease ends.
    run_at timestamptz NOT NULL DEFAULT now(),
    lease uuid,
    -- Something happened while it was leased, so it runs again at once.
    woken boolean NOT NULL DEFAULT false,
    -- Steps in a row that met a fault, for backoff.
    setbacks integer NOT NULL DEFAULT 0
) WITH (autovacuum_vacuum_scale_factor = 0.02);
-- As with the indexes of lists, the condition keeps it from the queries about one project.
CREATE INDEX queue_by_time ON queue (run_at) WHERE kind <> '';
CREATE INDEX queue_by_project ON queue (project_id, run_at);

-- What an instance may have made. A row commits before the call that could make its object.
CREATE TABLE inventory (
    instance_id uuid NOT NULL REFERENCES instances,
    key text NOT NULL,
    -- The cluster's UID or the subscription's id.
    target text NOT NULL,
    object json NOT NULL,
    resource text NOT NULL,
    state text NOT NULL CHECK (state IN ('probing', 'owned', 'released')),
    fate text CHECK ((fate IS NOT NULL) = (state = 'released')),
    made_by text,
    depends_on text[] NOT NULL,
    azure_ids text[] NOT NULL,
    keep boolean NOT NULL,
    adopted boolean NOT NULL,
    removing boolean NOT NULL,
    written_by uuid,
    attempts integer NOT NULL,
    retry_at timestamptz,
    memo json NOT NULL,
    PRIMARY KEY (instance_id, key)
);

-- One owner for each Kubernetes object and each lower-cased Azure id.
CREATE TABLE claims (
    identity text COLLATE "C" PRIMARY KEY,
    instance_id uuid NOT NULL REFERENCES instances,
    -- `kept` is no longer owned: anybody may adopt it, and nobody may delete what holds it.
    state text NOT NULL CHECK (state IN ('held', 'removing', 'kept')),
    -- The inventory row that it lasts as long as.
    key text NOT NULL
);
CREATE INDEX claims_by_instance ON claims (instance_id, key);

CREATE TABLE namespaces (
    cluster_uid text NOT NULL,
    name text NOT NULL,
    project_id uuid NOT NULL REFERENCES projects,
    shared boolean NOT NULL,
    PRIMARY KEY (cluster_uid, name)
);

-- `instanceRef`: while a row is here, `used` can neither be deleted nor expire.
CREATE TABLE instance_references (
    used uuid NOT NULL REFERENCES instances,
    used_by uuid NOT NULL REFERENCES instances,
    PRIMARY KEY (used, used_by)
);
CREATE INDEX instance_references_by_user ON instance_references (used_by);

-- Ids are drawn before commit, so a reader that followed them could pass an event that commits late.
-- Readers follow `position` instead, which is given out to committed events, by one session at a time.
CREATE TABLE events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    position bigint,
    type text NOT NULL,
    time timestamptz NOT NULL DEFAULT clock_timestamp(),
    actor text NOT NULL,
    via text,
    request_id text,
    project_id uuid,
    project text,
    environment text,
    instance_id uuid,
    resource_version bigint,
    operation_id uuid,
    data json NOT NULL
);
CREATE UNIQUE INDEX events_by_position ON events (position) WHERE position IS NOT NULL;
CREATE INDEX events_without_position ON events (id) WHERE position IS NULL;
CREATE INDEX events_by_instance ON events (instance_id, position) WHERE position IS NOT NULL;

CREATE VIEW feed AS SELECT
    events_pruned_through AS pruned_through,
    greatest(events_pruned_through, (SELECT max(position) FROM events)) AS head,
    (SELECT min(id) FROM events WHERE position IS NULL) IS NOT NULL AS behind
FROM installation;

-- Each statement here sees what committed before it, so the update continues from the last holder of the lock.
-- Returns the last position given out.
CREATE FUNCTION sequence_events() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    settled bigint := (SELECT head FROM feed WHERE NOT behind);
BEGIN
    IF settled IS NOT NULL THEN
        RETURN settled;
    END IF;
    PERFORM FROM installation FOR NO KEY UPDATE;
    UPDATE events SET position = (SELECT head FROM feed) + waiting.turn
    FROM (
        SELECT id, row_number() OVER (ORDER BY id) AS turn FROM events WHERE position IS NULL
        ORDER BY id LIMIT 20000
    ) waiting
    WHERE events.id = waiting.id;
    RETURN (SELECT head FROM feed);
END $$;

CREATE TABLE idempotency_keys (
    actor text NOT NULL,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    response json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (actor, key)
);

-- What workers have learnt about each cluster, for API replicas, which cannot reach one.
CREATE TABLE clusters (
    name text PRIMARY KEY,
    profile json,
    reachable boolean NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- The latest findings for an environment, as one project uses it. The project is '' for the environment alone.
CREATE TABLE environment_checks (
    environment text NOT NULL,
    project text NOT NULL,
    findings json,
    requested_at timestamptz NOT NULL DEFAULT now(),
    checked_at timestamptz,
    PRIMARY KEY (environment, project)
);

-- ARM's token buckets, shared by all workers.
CREATE TABLE arm_budgets (
    subscription text NOT NULL,
    bucket text NOT NULL,
    tokens double precision NOT NULL,
    refilled_at timestamptz NOT NULL,
    blocked_until timestamptz,
    PRIMARY KEY (subscription, bucket)
);

-- How far each webhook has been served.
CREATE TABLE webhook_cursors (
    webhook text PRIMARY KEY,
    position bigint NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    run_at timestamptz NOT NULL DEFAULT now(),
    lease uuid
);
