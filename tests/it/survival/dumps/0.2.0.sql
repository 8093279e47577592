SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.count_instance() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.counts_as_stale(stale boolean, message text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (stale AND (message !~~ '%: Stopped: %'::text));
CREATE FUNCTION public.describe_parent(of_child uuid) RETURNS json
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE line AS (
        SELECT *, 1 AS height FROM child_instances WHERE child = of_child
        UNION ALL
        SELECT above.*, height + 1 FROM line JOIN child_instances above ON above.child = line.parent
    )
    SELECT json_build_object(
        'id', (array_agg(p.id ORDER BY height))[1],
        'name', (array_agg(p.name ORDER BY height))[1],
        'hold', (array_agg(p.hold ORDER BY height) FILTER (WHERE p.hold IS NOT NULL))[1],
        'hasNewerRequest', bool_or(
            line.operation IS NULL
            OR (line.operation <> p.operation_id AND (p.phase = 'Deleting' OR c.phase NOT IN ('Ready', 'Degraded')))))
    FROM line JOIN instances c ON c.id = line.child JOIN instances p ON p.id = line.parent
$$;
CREATE FUNCTION public.index_labels() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION public.kubernetes_kind(object json) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ARRAY[entry->>'apiVersion', entry->>'kind']
    FROM (SELECT replace(object::text, E'\\u0000', E'\\u0020')::json) readable (entry)
    WHERE entry->>'type' = 'kubernetes'
$$;
CREATE FUNCTION public.label_terms(labels json) RETURNS SETOF text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT unnest(ARRAY[key, key || '=' || value]) FROM json_each_text(labels)
$$;
CREATE FUNCTION public.sequence_events() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.arm_budgets (
    subscription text NOT NULL,
    bucket text NOT NULL,
    tokens double precision NOT NULL,
    refilled_at timestamp with time zone NOT NULL,
    blocked_until timestamp with time zone
);
CREATE TABLE public.blueprint_children (
    child_name text NOT NULL COLLATE pg_catalog."C",
    child_version text NOT NULL,
    parent_name text NOT NULL COLLATE pg_catalog."C",
    parent_version text NOT NULL
);
CREATE TABLE public.blueprints (
    name text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL,
    document json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone,
    deprecation text
);
CREATE TABLE public.bulk_holds (
    instance_id uuid NOT NULL,
    member_hold text,
    restore_case text,
    operation_id uuid
);
CREATE TABLE public.child_instances (
    child uuid NOT NULL,
    parent uuid NOT NULL,
    digest text NOT NULL,
    operation uuid
);
CREATE TABLE public.claims (
    identity text NOT NULL COLLATE pg_catalog."C",
    instance_id uuid NOT NULL,
    state text NOT NULL,
    key text NOT NULL,
    CONSTRAINT claims_state_check CHECK ((state = ANY (ARRAY['held'::text, 'removing'::text, 'kept'::text])))
);
CREATE TABLE public.clusters (
    name text NOT NULL,
    profile json,
    reachable boolean NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.encryption_keys (
    id text NOT NULL,
    fingerprint bytea NOT NULL
);
CREATE TABLE public.environment_checks (
    environment text NOT NULL,
    project text NOT NULL,
    findings json,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    checked_at timestamp with time zone
);
CREATE TABLE public.events (
    id bigint NOT NULL,
    "position" bigint,
    type text NOT NULL,
    "time" timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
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
ALTER TABLE public.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.installation (
    singleton boolean DEFAULT true NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    events_pruned_through bigint DEFAULT 0 NOT NULL,
    cursor_key uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT installation_singleton_check CHECK (singleton)
);
CREATE VIEW public.feed AS
 SELECT installation.events_pruned_through AS pruned_through,
    GREATEST(installation.events_pruned_through, ( SELECT max(events."position") AS max
           FROM public.events)) AS head,
    (( SELECT min(events.id) AS min
           FROM public.events
          WHERE (events."position" IS NULL)) IS NOT NULL) AS behind
   FROM public.installation;
CREATE TABLE public.idempotency_keys (
    actor text NOT NULL,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    response json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.instance_actions (
    instance_id uuid NOT NULL,
    calls json NOT NULL
);
CREATE TABLE public.instance_costs (
    instance uuid NOT NULL,
    generation bigint NOT NULL,
    digest text NOT NULL,
    bill json NOT NULL,
    cost json NOT NULL,
    missing_prices text[] NOT NULL,
    reserved numeric NOT NULL,
    currency text NOT NULL,
    monthly numeric NOT NULL,
    monthly_max numeric NOT NULL,
    priced_at timestamp with time zone,
    is_complete boolean NOT NULL
);
CREATE TABLE public.instance_counts (
    phase text NOT NULL,
    instances bigint NOT NULL,
    stale bigint NOT NULL,
    held bigint NOT NULL
);
CREATE TABLE public.instance_drift (
    instance uuid NOT NULL,
    entries json NOT NULL
);
CREATE TABLE public.instance_labels (
    label text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    environment text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.instance_references (
    used uuid NOT NULL,
    used_by uuid NOT NULL
);
CREATE TABLE public.instance_schedules (
    instance_id uuid NOT NULL,
    schedules json NOT NULL,
    due_at timestamp with time zone
);
CREATE TABLE public.instances (
    id uuid NOT NULL,
    project_id uuid NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    environment text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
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
    expires_at timestamp with time zone,
    warned_of_expiry timestamp with time zone,
    resource_version bigint NOT NULL,
    operation_id uuid,
    hold text,
    held_by_member boolean DEFAULT false NOT NULL,
    phase text NOT NULL,
    observed_generation bigint DEFAULT 0 NOT NULL,
    ready_generation bigint DEFAULT 0 NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    stale boolean DEFAULT false NOT NULL,
    resources json DEFAULT '[]'::json NOT NULL,
    outputs json DEFAULT '{}'::json NOT NULL,
    secret_outputs text[] DEFAULT '{}'::text[] NOT NULL,
    secrets_version bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);
CREATE TABLE public.inventory (
    instance_id uuid NOT NULL,
    key text NOT NULL,
    target text NOT NULL,
    object json NOT NULL,
    resource text NOT NULL,
    state text NOT NULL,
    fate text,
    made_by text,
    depends_on text[] NOT NULL,
    azure_ids text[] NOT NULL,
    keep boolean NOT NULL,
    adopted boolean NOT NULL,
    removing boolean NOT NULL,
    written_by uuid,
    attempts integer NOT NULL,
    retry_at timestamp with time zone,
    memo json NOT NULL,
    CONSTRAINT inventory_check CHECK (((fate IS NOT NULL) = (state = 'released'::text))),
    CONSTRAINT inventory_state_check CHECK ((state = ANY (ARRAY['probing'::text, 'owned'::text, 'released'::text])))
);
CREATE TABLE public.namespaces (
    cluster_uid text NOT NULL,
    name text NOT NULL,
    project_id uuid NOT NULL,
    shared boolean NOT NULL
);
CREATE TABLE public.operations (
    id uuid NOT NULL,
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
    approvals json DEFAULT '[]'::json NOT NULL,
    error json,
    deadline timestamp with time zone,
    paused_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    ended_at timestamp with time zone
);
CREATE TABLE public.pending_actions (
    operation_id uuid NOT NULL,
    instance_id uuid NOT NULL,
    call_state json NOT NULL
);
CREATE TABLE public.pending_cost_checks (
    instance uuid NOT NULL
);
CREATE TABLE public.prices (
    source text NOT NULL,
    filter text NOT NULL,
    query json NOT NULL,
    rows json,
    fetched_at timestamp with time zone,
    refusal text,
    failures integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.project_viewers (
    principal text NOT NULL,
    project_id uuid NOT NULL,
    environment text
);
CREATE TABLE public.projects (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    spec json NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);
CREATE TABLE public.pruning (
    history text NOT NULL,
    through timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
CREATE TABLE public.queue (
    id uuid NOT NULL,
    kind text NOT NULL,
    project_id uuid NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    lease uuid,
    woken boolean DEFAULT false NOT NULL,
    setbacks integer DEFAULT 0 NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    CONSTRAINT queue_kind_check CHECK ((kind = ANY (ARRAY['instance'::text, 'plan'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE public.replaced_tags (
    instance_id uuid NOT NULL,
    last_generation bigint NOT NULL,
    tags json NOT NULL
);
CREATE TABLE public.requested_references (
    used_by uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    blueprint text NOT NULL
);
CREATE TABLE public.revisions (
    instance_id uuid NOT NULL,
    generation bigint NOT NULL,
    spec json NOT NULL,
    operation_id uuid NOT NULL,
    actor text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.rollout_items (
    rollout_id uuid NOT NULL,
    "position" integer NOT NULL,
    instance_id uuid NOT NULL,
    project_id uuid NOT NULL,
    environment text NOT NULL,
    undoes bigint,
    state text NOT NULL,
    reason text,
    message text,
    is_excused boolean DEFAULT false NOT NULL,
    batch integer,
    operation_id uuid,
    generation bigint
);
CREATE TABLE public.rollouts (
    id uuid NOT NULL,
    spec json NOT NULL,
    author json NOT NULL,
    status text NOT NULL,
    message text,
    created_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone
);
CREATE TABLE public.secrets (
    owner uuid NOT NULL,
    slot text NOT NULL,
    key_id text NOT NULL,
    ciphertext bytea NOT NULL
);
CREATE TABLE public.silent_price_sources (
    source text NOT NULL,
    down_at timestamp with time zone NOT NULL,
    cause text NOT NULL
);
CREATE TABLE public.webhook_cursors (
    webhook text NOT NULL,
    "position" bigint NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    lease uuid,
    failing_since timestamp with time zone
);
CREATE TABLE public.webhook_set_aside (
    webhook text NOT NULL,
    "position" bigint NOT NULL,
    event_id bigint NOT NULL,
    set_aside_at timestamp with time zone DEFAULT now() NOT NULL,
    cause text NOT NULL,
    replay_requested boolean DEFAULT false NOT NULL
);
COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	initial	2026-12-31 13:23:41.0582+00	t	\\x4de2f7ef8a32d3fb8151e82e4b1adfe4e1ab9b0551578c0ed29ac78bec7ce1277a1cd65a32bdee52fa946af7a2eac18c	105588945
2	requested references	2026-12-31 13:23:41.171817+00	t	\\x9b6925f58dccaae3814508578da0420793c282194185ce3ef06c9e800606205389409dc675be916e7fc7be4f0b5ba225	4120275
3	webhook set aside	2026-12-31 13:23:41.176189+00	t	\\xeba548d9394e27a9004d3ffab3c4d975f6c26d19927c79abb9a564049cb51a82c5e125ca496f6c8e040b23d9d55a5284	5872138
4	bulk holds	2026-12-31 13:23:41.182961+00	t	\\x926dc0a8214fa65ec4e7f60fe28db173b456ebc917da4015a12d9986d06d6170d05b4d2fa9cf10a040bdfaabfd903e5f	4066515
5	children	2026-12-31 13:23:41.187505+00	t	\\x4807683807514d6edf76f1dcdb0b9f40c3bb2c29146ed8239c6051325ffb993d1f077a23c34290c5c6df393dba0cb8c6	6828144
6	replaced tags	2026-12-31 13:23:41.194941+00	t	\\xae009eaa3dcd8f1de863abac0e3d2e749a5ca6fc1e5bfff2b2c18532feb4bd839fceb7edf63d8b05f4fd4d577c292abb	4930434
7	rollouts	2026-12-31 13:23:41.20039+00	t	\\x0844360b5ecf347e0ca6c5b0f4c4f4201b7c19d43a37a06bf5d515784c95dce31acef0a8bba36198a7c2c24f827f1677	7329582
8	actions	2026-12-31 13:23:41.208244+00	t	\\x7c71b12bad16518c0995151fd8956b661475a63631961c76750f88138f1bf4a564e7a55eed3134bed2676d4e5092faaf	24886687
9	drift	2026-12-31 13:23:41.241605+00	t	\\xfb15dc7bd7021c075c479cfb69e807c89babbebba85bd95fba79eb9e8c110e44bd21c53d36caa6dd02dbb8241a582d1b	3434192
10	deprecations	2026-12-31 13:23:41.245603+00	t	\\x38d507ed9dd5bb8d2254ae0ec4d79afcb11e61c3acaa8b790bad66c5b29ca003461775fb23afacd5bc654b3d35c705bd	1578024
11	costs	2026-12-31 13:23:41.252619+00	t	\\x670340501984bfa4f690317850e34aa8ba2aaa8a8058111c2d6f8313daf04422f7b323114291fc4047a26390f72870db	18285943
12	queue priority	2026-12-31 13:23:41.271736+00	t	\\x1c9a563293373a2867887960f6cfc6c1f78cf9646024907dfeaed33ca8e9ce71c412607b68802906e67f38bf5235c88f	51381946
13	viewers by project	2026-12-31 13:23:41.327143+00	t	\\x2527582bd0a6628c4efcbb0720f2ca0835b591f150c0b019e31c901222a68305f8656f50311cb44e20ea32deff89b504	11079164
14	instance counts	2026-12-31 13:23:41.339728+00	t	\\x2350603e26a94bde3e70a440d0f1df6878178c843ec2fa3499f1baf6c4100f4d2d28ef2cfa16f7577a23ea8e2c22650b	10025492
15	open operations	2026-12-31 13:23:41.352116+00	t	\\xf8597b4852abbc80f22993bd077b7903b094f8342ed5c358c25be441fc93d7612f2fb84618cbcc719b4fdfee8ea42810	12346404
16	pruning	2026-12-31 13:23:41.368807+00	t	\\x6998f6d92f7d3d2886c25c2e3494d4e0a4abeb98b407f80df00bdecae182545b0a80bcc15f6122c7bc343fc7ac43cc3c	20762547
17	inventory kinds	2026-12-31 13:23:41.395389+00	t	\\x8dc2c78ee4ead29db32d28184df077bfe86026ad85d3d373cf1a4bc7eee5f707cf2d52dfcbc8c6cf919102550b7a57a2	20499396
\.
COPY public.arm_budgets (subscription, bucket, tokens, refilled_at, blocked_until) FROM stdin;
53b69001-d940-4ed6-a80c-0cac8e39417c	deletes	199	2026-12-31 13:23:49.501031+00	\N
53b69001-d940-4ed6-a80c-0cac8e39417c	writes	199	2026-12-31 13:23:50.73541+00	\N
53b69001-d940-4ed6-a80c-0cac8e39417c	reads	247.875025	2026-12-31 13:23:51.183644+00	\N
\.
COPY public.blueprint_children (child_name, child_version, parent_name, parent_version) FROM stdin;
\.
COPY public.blueprints (name, version, document, created_at, deleted_at, deprecation) FROM stdin;
storage-account	1.1.0	{"apiVersion":"sutler/v1","kind":"Blueprint","name":"storage-account","version":"1.1.0","title":"Storage account","description":"A private storage account in a resource group of its own.","timeout":"20m","parameters":{"type":"object","properties":{"sku":{"type":"string","title":"Redundancy","enum":["Standard_LRS","Standard_ZRS","Standard_GRS"],"default":"Standard_LRS"},"accessTier":{"type":"string","title":"Access tier","enum":["Hot","Cool"],"default":"Hot"},"containers":{"type":"array","title":"Blob containers","description":"Private containers to make. Removing one deletes its blobs, and needs allowDeletes.","uniqueItems":true,"maxItems":50,"items":{"type":"string","minLength":3,"maxLength":63,"pattern":"^[a-z0-9]+(-[a-z0-9]+)*$","x-message":"use lower-case letters, digits and single hyphens, with no hyphen at either end"}},"name":{"type":"string","title":"Name","description":"The account's name in Azure. It is generated unless given.","pattern":"^[a-z0-9]{3,24}$","x-message":"use 3 to 24 lower-case letters and digits","x-immutable":true},"resourceGroup":{"type":"string","title":"Resource group","description":"The name of the instance's own group. It is generated unless given.","pattern":"^[-A-Za-z0-9_.()]{0,89}[-A-Za-z0-9_()]$","x-message":"use at most 90 letters, digits, hyphens, underscores, periods and parentheses, with no period at the end","x-immutable":true},"sharedGroupId":{"type":"string","title":"Shared resource group","description":"For platform admins. The id of an existing group to use in place of the instance's own.","pattern":"^/subscriptions/[-0-9A-Fa-f]{36}/resource[Gg]roups/[-A-Za-z0-9_.()]{1,90}$","x-message":"give a resource group's whole id, as in /subscriptions/ID/resourceGroups/NAME","x-immutable":true,"x-admin-only":true}}},"rules":[{"field":"sharedGroupId","rule":"${!(has(parameters.resourceGroup) && has(parameters.sharedGroupId))}","message":"give resourceGroup or sharedGroupId, but not both"}],"variables":{"groupObject":"rg-${instance.name}-${instance.suffix}","groupName":"${has(parameters.sharedGroupId) ? parameters.sharedGroupId.split('/')[4] : parameters.?resourceGroup.orValue(variables.groupObject)}","ownsGroup":"${!has(parameters.sharedGroupId)}","accountObject":"st${instance.suffix}","accountName":"${parameters.?name.orValue(variables.accountObject)}","containers":"${parameters.?containers.orValue([])}"},"variants":[{"name":"aso","resources":[{"id":"group","includeWhen":["${variables.ownsGroup}"],"manifest":{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","metadata":{"name":"${variables.groupObject}"},"spec":{"azureName":"${parameters.?resourceGroup}","location":"${values.location}","tags":"${instance.tags}"}}},{"id":"account","manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","metadata":{"name":"${variables.accountObject}"},"spec":{"azureName":"${parameters.?name}","owner":{"name":"${included(group) ? group.metadata.name : omit()}","armId":"${parameters.?sharedGroupId}"},"location":"${values.location}","kind":"StorageV2","sku":{"name":"${parameters.sku}"},"accessTier":"${parameters.accessTier}","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true,"tags":"${instance.tags}","operatorSpec":{"secrets":{"key1":{"name":"${variables.accountObject}-keys","key":"primary"}}}}}},{"id":"containers","forEach":[{"container":"${variables.containers}"}],"manifest":{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccountsBlobServicesContainer","metadata":{"name":"${variables.accountObject}-${container}"},"spec":{"azureName":"${container}","owner":{"armId":"${account.status.id}/blobServices/default"},"publicAccess":"None"}}},{"id":"keys","dependsOn":["account"],"read":{"apiVersion":"v1","kind":"Secret","name":"${variables.accountObject}-keys"}}],"outputs":{"accountId":{"value":"${account.status.id}"},"blobEndpoint":{"value":"${account.status.primaryEndpoints.blob}"},"primaryKey":{"value":"${keys.data.primary}","secret":true}}},{"name":"arm","resources":[{"id":"account","arm":{"resourceGroup":"${variables.groupName}","createResourceGroup":"${variables.ownsGroup}","location":"${values.location}","parameters":{"name":"${variables.accountName}","sku":"${parameters.sku}","accessTier":"${parameters.accessTier}","containers":"${variables.containers}","tags":"${instance.tags}"},"template":{"$schema":"https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#","contentVersion":"1.0.0.0","parameters":{"name":{"type":"string"},"sku":{"type":"string"},"accessTier":{"type":"string"},"containers":{"type":"array"},"tags":{"type":"object"}},"resources":[{"type":"Microsoft.Storage/storageAccounts","apiVersion":"2025-08-01","name":"[parameters('name')]","location":"[resourceGroup().location]","tags":"[parameters('tags')]","kind":"StorageV2","sku":{"name":"[parameters('sku')]"},"properties":{"accessTier":"[parameters('accessTier')]","allowBlobPublicAccess":false,"minimumTlsVersion":"TLS1_2","supportsHttpsTrafficOnly":true}},{"type":"Microsoft.Storage/storageAccounts/blobServices/containers","apiVersion":"2025-08-01","copy":{"name":"containers","count":"[length(parameters('containers'))]"},"name":"[format('{0}/default/{1}', parameters('name'), parameters('containers')[copyIndex()])]","dependsOn":["[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"],"properties":{"publicAccess":"None"}}],"outputs":{"id":{"type":"string","value":"[resourceId('Microsoft.Storage/storageAccounts', parameters('name'))]"},"blobEndpoint":{"type":"string","value":"[reference(parameters('name')).primaryEndpoints.blob]"}}}}},{"id":"keys","armAction":{"resourceId":"${account.outputs.id}","action":"listKeys","apiVersion":"2025-08-01"}}],"outputs":{"accountId":{"value":"${account.outputs.id}"},"blobEndpoint":{"value":"${account.outputs.blobEndpoint}"},"primaryKey":{"value":"${keys.keys[0].value}","secret":true}}}]}	2026-12-31 13:23:42.031928+00	\N	\N
\.
COPY public.bulk_holds (instance_id, member_hold, restore_case, operation_id) FROM stdin;
\.
COPY public.child_instances (child, parent, digest, operation) FROM stdin;
\.
COPY public.claims (identity, instance_id, state, key) FROM stdin;
/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-uyy21pen	01a2cc45-4785-7117-a513-452f5e32c429	held	resources.azure.com/ResourceGroup/rg-orders-uyy21pen
kubernetes/ed567de5-1105-4339-bb63-0c94c117f474/demo-dev-t498bb44/resources.azure.com/ResourceGroup/rg-orders-uyy21pen	01a2cc45-4785-7117-a513-452f5e32c429	held	resources.azure.com/ResourceGroup/rg-orders-uyy21pen
/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-uyy21pen/providers/microsoft.storage/storageaccounts/stuyy21pen	01a2cc45-4785-7117-a513-452f5e32c429	held	storage.azure.com/StorageAccount/stuyy21pen
kubernetes/ed567de5-1105-4339-bb63-0c94c117f474/demo-dev-t498bb44/storage.azure.com/StorageAccount/stuyy21pen	01a2cc45-4785-7117-a513-452f5e32c429	held	storage.azure.com/StorageAccount/stuyy21pen
/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h	01a2cc45-5723-710c-9d2c-b435395d3db0	held	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h
/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h/providers/microsoft.storage/storageaccounts/strqgi6m8h	01a2cc45-5723-710c-9d2c-b435395d3db0	held	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h/providers/microsoft.storage/storageaccounts/strqgi6m8h
/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0	01a2cc45-6754-7265-b7a4-3b2ff421a682	held	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0
\.
COPY public.clusters (name, profile, reachable, seen_at) FROM stdin;
sandbox	{"uid":"ed567de5-1105-4339-bb63-0c94c117f474","kinds":[{"apiVersion":"admissionregistration.k8s.io/v1","kind":"MutatingWebhookConfiguration"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicy"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingAdmissionPolicyBinding"},{"apiVersion":"admissionregistration.k8s.io/v1","kind":"ValidatingWebhookConfiguration"},{"apiVersion":"apiextensions.crossplane.io/v1","kind":"CompositeResourceDefinition"},{"apiVersion":"apiextensions.crossplane.io/v1","kind":"Composition"},{"apiVersion":"apiextensions.crossplane.io/v2","kind":"CompositeResourceDefinition"},{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition"},{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService"},{"apiVersion":"apps/v1","kind":"ControllerRevision"},{"apiVersion":"apps/v1","kind":"DaemonSet"},{"apiVersion":"apps/v1","kind":"Deployment"},{"apiVersion":"apps/v1","kind":"ReplicaSet"},{"apiVersion":"apps/v1","kind":"StatefulSet"},{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"},{"apiVersion":"authentication.k8s.io/v1","kind":"TokenReview"},{"apiVersion":"authorization.azure.com/v1api20200801preview","kind":"RoleAssignment"},{"apiVersion":"authorization.azure.com/v1api20220401","kind":"RoleAssignment"},{"apiVersion":"authorization.azure.com/v20200801preview","kind":"RoleAssignment"},{"apiVersion":"authorization.azure.com/v20220401","kind":"RoleAssignment"},{"apiVersion":"authorization.k8s.io/v1","kind":"LocalSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectAccessReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SelfSubjectRulesReview"},{"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview"},{"apiVersion":"autoscaling/v1","kind":"HorizontalPodAutoscaler"},{"apiVersion":"autoscaling/v2","kind":"HorizontalPodAutoscaler"},{"apiVersion":"azure.m.upbound.io/v1beta1","kind":"ClusterProviderConfig"},{"apiVersion":"azure.m.upbound.io/v1beta1","kind":"ProviderConfig"},{"apiVersion":"azure.m.upbound.io/v1beta1","kind":"ResourceGroup"},{"apiVersion":"azure.upbound.io/v1beta1","kind":"ProviderConfig"},{"apiVersion":"azure.upbound.io/v1beta1","kind":"ResourceGroup"},{"apiVersion":"batch/v1","kind":"CronJob"},{"apiVersion":"batch/v1","kind":"Job"},{"apiVersion":"cache.azure.m.upbound.io/v1beta1","kind":"ManagedRedis"},{"apiVersion":"certificates.k8s.io/v1","kind":"CertificateSigningRequest"},{"apiVersion":"cluster.x-k8s.io/v1beta1","kind":"Cluster"},{"apiVersion":"cluster.x-k8s.io/v1beta1","kind":"MachinePool"},{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"Cluster"},{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachinePool"},{"apiVersion":"compute.azure.com/v1api20201201","kind":"VirtualMachine"},{"apiVersion":"compute.azure.com/v1api20220301","kind":"VirtualMachine"},{"apiVersion":"compute.azure.com/v20201201","kind":"VirtualMachine"},{"apiVersion":"compute.azure.com/v20220301","kind":"VirtualMachine"},{"apiVersion":"compute.azure.m.upbound.io/v1beta1","kind":"LinuxVirtualMachine"},{"apiVersion":"compute.azure.upbound.io/v1beta1","kind":"LinuxVirtualMachine"},{"apiVersion":"compute.azure.upbound.io/v1beta2","kind":"LinuxVirtualMachine"},{"apiVersion":"containerregistry.azure.com/v1api20210901","kind":"Registry"},{"apiVersion":"containerregistry.azure.com/v1api20230701","kind":"Registry"},{"apiVersion":"containerservice.azure.com/v1api20240901","kind":"ManagedCluster"},{"apiVersion":"containerservice.azure.com/v1api20250801","kind":"ManagedCluster"},{"apiVersion":"containerservice.azure.com/v20251002preview","kind":"ManagedCluster"},{"apiVersion":"coordination.k8s.io/v1","kind":"Lease"},{"apiVersion":"dbforpostgresql.azure.com/v1api20210601","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v1api20210601","kind":"FlexibleServersDatabase"},{"apiVersion":"dbforpostgresql.azure.com/v1api20220120preview","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v1api20220120preview","kind":"FlexibleServersDatabase"},{"apiVersion":"dbforpostgresql.azure.com/v1api20221201","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v1api20221201","kind":"FlexibleServersDatabase"},{"apiVersion":"dbforpostgresql.azure.com/v1api20230601preview","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v1api20230601preview","kind":"FlexibleServersDatabase"},{"apiVersion":"dbforpostgresql.azure.com/v1api20240801","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v1api20240801","kind":"FlexibleServersDatabase"},{"apiVersion":"dbforpostgresql.azure.com/v20250801","kind":"FlexibleServer"},{"apiVersion":"dbforpostgresql.azure.com/v20250801","kind":"FlexibleServersDatabase"},{"apiVersion":"discovery.k8s.io/v1","kind":"EndpointSlice"},{"apiVersion":"events.k8s.io/v1","kind":"Event"},{"apiVersion":"example.azure.com/v1api20250101","kind":"Hub"},{"apiVersion":"example.azure.com/v1api20250101","kind":"HubsPort"},{"apiVersion":"example.com/v1","kind":"Widget"},{"apiVersion":"example.org/v1","kind":"Home"},{"apiVersion":"example.org/v1","kind":"Lease"},{"apiVersion":"example.org/v1","kind":"Note"},{"apiVersion":"example.org/v1","kind":"Site"},{"apiVersion":"example.org/v1","kind":"XLease"},{"apiVersion":"example.org/v1beta1","kind":"Gizmo"},{"apiVersion":"example.org/v1beta2","kind":"Gizmo"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"FlowSchema"},{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"PriorityLevelConfiguration"},{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureClusterIdentity"},{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureManagedCluster"},{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureManagedControlPlane"},{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureManagedMachinePool"},{"apiVersion":"keyvault.azure.com/v1api20210401preview","kind":"Vault"},{"apiVersion":"keyvault.azure.com/v1api20230701","kind":"Vault"},{"apiVersion":"managedidentity.azure.com/v1api20181130","kind":"UserAssignedIdentity"},{"apiVersion":"managedidentity.azure.com/v1api20220131preview","kind":"FederatedIdentityCredential"},{"apiVersion":"managedidentity.azure.com/v1api20230131","kind":"FederatedIdentityCredential"},{"apiVersion":"managedidentity.azure.com/v1api20230131","kind":"UserAssignedIdentity"},{"apiVersion":"network.azure.com/v1api20201101","kind":"NetworkInterface"},{"apiVersion":"network.azure.com/v1api20201101","kind":"VirtualNetwork"},{"apiVersion":"network.azure.com/v1api20201101","kind":"VirtualNetworksSubnet"},{"apiVersion":"network.azure.com/v1api20240301","kind":"NetworkInterface"},{"apiVersion":"network.azure.com/v1api20240301","kind":"VirtualNetwork"},{"apiVersion":"network.azure.com/v1api20240301","kind":"VirtualNetworksSubnet"},{"apiVersion":"network.azure.com/v20250301","kind":"NetworkInterface"},{"apiVersion":"network.azure.com/v20250301","kind":"VirtualNetwork"},{"apiVersion":"network.azure.com/v20250301","kind":"VirtualNetworksSubnet"},{"apiVersion":"network.azure.m.upbound.io/v1beta1","kind":"NetworkInterface"},{"apiVersion":"network.azure.m.upbound.io/v1beta1","kind":"Subnet"},{"apiVersion":"network.azure.m.upbound.io/v1beta1","kind":"VirtualNetwork"},{"apiVersion":"network.azure.upbound.io/v1beta1","kind":"NetworkInterface"},{"apiVersion":"network.azure.upbound.io/v1beta1","kind":"Subnet"},{"apiVersion":"network.azure.upbound.io/v1beta1","kind":"VirtualNetwork"},{"apiVersion":"network.azure.upbound.io/v1beta2","kind":"Subnet"},{"apiVersion":"network.azure.upbound.io/v1beta2","kind":"VirtualNetwork"},{"apiVersion":"networking.k8s.io/v1","kind":"IPAddress"},{"apiVersion":"networking.k8s.io/v1","kind":"Ingress"},{"apiVersion":"networking.k8s.io/v1","kind":"IngressClass"},{"apiVersion":"networking.k8s.io/v1","kind":"NetworkPolicy"},{"apiVersion":"networking.k8s.io/v1","kind":"ServiceCIDR"},{"apiVersion":"node.k8s.io/v1","kind":"RuntimeClass"},{"apiVersion":"pkg.crossplane.io/v1","kind":"Provider"},{"apiVersion":"policy/v1","kind":"PodDisruptionBudget"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"Role"},{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding"},{"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate"},{"apiVersion":"resource.k8s.io/v1","kind":"ResourceSlice"},{"apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup"},{"apiVersion":"scheduling.k8s.io/v1","kind":"PriorityClass"},{"apiVersion":"storage.azure.com/v1api20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20210401","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v1api20210401","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v1api20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20220901","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v1api20220901","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v20210401","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20210401","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v20210401","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v20220901","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20220901","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v20220901","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v20230101","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20230101","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v20230101","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.azure.com/v20250601","kind":"StorageAccount"},{"apiVersion":"storage.azure.com/v20250601","kind":"StorageAccountsBlobService"},{"apiVersion":"storage.azure.com/v20250601","kind":"StorageAccountsBlobServicesContainer"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIDriver"},{"apiVersion":"storage.k8s.io/v1","kind":"CSINode"},{"apiVersion":"storage.k8s.io/v1","kind":"CSIStorageCapacity"},{"apiVersion":"storage.k8s.io/v1","kind":"StorageClass"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttachment"},{"apiVersion":"storage.k8s.io/v1","kind":"VolumeAttributesClass"},{"apiVersion":"ta34a1bf.example.org/v1","kind":"Team"},{"apiVersion":"ta34a1bf.example.org/v1","kind":"XTeam"},{"apiVersion":"tfa5961a.example.org/v1","kind":"XTeam"},{"apiVersion":"v1","kind":"Binding"},{"apiVersion":"v1","kind":"ComponentStatus"},{"apiVersion":"v1","kind":"ConfigMap"},{"apiVersion":"v1","kind":"Endpoints"},{"apiVersion":"v1","kind":"Event"},{"apiVersion":"v1","kind":"LimitRange"},{"apiVersion":"v1","kind":"Namespace"},{"apiVersion":"v1","kind":"Node"},{"apiVersion":"v1","kind":"PersistentVolume"},{"apiVersion":"v1","kind":"PersistentVolumeClaim"},{"apiVersion":"v1","kind":"Pod"},{"apiVersion":"v1","kind":"PodTemplate"},{"apiVersion":"v1","kind":"ReplicationController"},{"apiVersion":"v1","kind":"ResourceQuota"},{"apiVersion":"v1","kind":"Secret"},{"apiVersion":"v1","kind":"Service"},{"apiVersion":"v1","kind":"ServiceAccount"}]}	t	2026-12-31 13:23:50.620787+00
\.
COPY public.encryption_keys (id, fingerprint) FROM stdin;
k1	\\x8103b0731feace5a6c7ce2a6e7a774ef3299fa31d04ee93a49fbdb94fe842067
\.
COPY public.environment_checks (environment, project, findings, requested_at, checked_at) FROM stdin;
\.
COPY public.events (id, "position", type, "time", actor, via, request_id, project_id, project, environment, instance_id, resource_version, operation_id, data) FROM stdin;
1	1	project.created	2026-12-31 13:23:41.935211+00	token:user:admin	\N	e3652f1a-587c-4add-a236-c38b9c263283	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	\N	\N	\N	\N	{"name":"demo","generation":1,"changed":["displayName","members.token:user:approver","members.token:user:developer","members.token:user:viewer"]}
2	2	blueprint.published	2026-12-31 13:23:42.035987+00	token:user:admin	\N	15cfd59f-609d-4138-a321-520d78354a37	\N	\N	\N	\N	\N	\N	{"name":"storage-account","version":"1.1.0"}
3	3	instance.created	2026-12-31 13:23:42.181993+00	token:user:developer	\N	bf7d2475-1432-4ce5-b37e-f00f953d0c8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	1	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","blueprint":"storage-account","version":"1.1.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
4	4	instance.placed	2026-12-31 13:23:42.435545+00	sutler	\N	\N	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	2	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","variant":"aso","reason":null}
5	5	instance.statusChanged	2026-12-31 13:23:42.882028+00	sutler	\N	bf7d2475-1432-4ce5-b37e-f00f953d0c8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	3	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"group: WaitingForController: Its controller has not answered yet","stale":false}
6	6	instance.statusChanged	2026-12-31 13:23:43.798004+00	sutler	\N	bf7d2475-1432-4ce5-b37e-f00f953d0c8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	4	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Provisioning","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
7	7	instance.statusChanged	2026-12-31 13:23:44.378048+00	sutler	\N	bf7d2475-1432-4ce5-b37e-f00f953d0c8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	5	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready","stale":false}
8	8	operation.succeeded	2026-12-31 13:23:44.385766+00	sutler	\N	bf7d2475-1432-4ce5-b37e-f00f953d0c8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	5	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	{"name":"orders","kind":"create","error":null}
9	9	instance.updated	2026-12-31 13:23:44.625221+00	token:user:developer	\N	d16920ef-ef92-4839-8383-3b010fcacc5e	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	6	01a2cc45-5162-73ee-b73e-bfad1557fc21	{"name":"orders","blueprint":"storage-account","version":"1.1.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
10	10	instance.statusChanged	2026-12-31 13:23:44.912616+00	sutler	\N	d16920ef-ef92-4839-8383-3b010fcacc5e	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	7	01a2cc45-5162-73ee-b73e-bfad1557fc21	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: WaitingForController: Its controller has not answered yet","stale":false}
11	11	instance.statusChanged	2026-12-31 13:23:45.939815+00	sutler	\N	d16920ef-ef92-4839-8383-3b010fcacc5e	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	8	01a2cc45-5162-73ee-b73e-bfad1557fc21	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready","stale":false}
12	12	operation.succeeded	2026-12-31 13:23:45.946388+00	sutler	\N	d16920ef-ef92-4839-8383-3b010fcacc5e	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	01a2cc45-4785-7117-a513-452f5e32c429	8	01a2cc45-5162-73ee-b73e-bfad1557fc21	{"name":"orders","kind":"update","error":null}
13	13	instance.created	2026-12-31 13:23:46.112147+00	token:user:developer	\N	d1f20731-0fab-4489-aafb-0e58634810f7	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	1	01a2cc45-5732-7139-84d7-602b925536e3	{"name":"orders","blueprint":"storage-account","version":"1.1.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
14	14	instance.statusChanged	2026-12-31 13:23:46.9892+00	sutler	\N	d1f20731-0fab-4489-aafb-0e58634810f7	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	2	01a2cc45-5732-7139-84d7-602b925536e3	{"name":"orders","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
15	15	instance.statusChanged	2026-12-31 13:23:47.271679+00	sutler	\N	d1f20731-0fab-4489-aafb-0e58634810f7	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	3	01a2cc45-5732-7139-84d7-602b925536e3	{"name":"orders","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
16	16	operation.succeeded	2026-12-31 13:23:47.276581+00	sutler	\N	d1f20731-0fab-4489-aafb-0e58634810f7	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	3	01a2cc45-5732-7139-84d7-602b925536e3	{"name":"orders","kind":"create","error":null}
23	23	instance.statusChanged	2026-12-31 13:23:49.006909+00	sutler	\N	129f8bc2-d5bc-431b-9c55-4cbeb5e2efde	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	3	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	{"name":"gone","generation":1,"phase":"Ready","previousPhase":"Provisioning","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
24	24	operation.succeeded	2026-12-31 13:23:49.007726+00	sutler	\N	129f8bc2-d5bc-431b-9c55-4cbeb5e2efde	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	3	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	{"name":"gone","kind":"create","error":null}
25	25	instance.deletionRequested	2026-12-31 13:23:49.082733+00	token:user:developer	\N	b18c3332-30b9-4b5c-9207-1298947d401c	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	4	01a2cc45-62d3-745d-845e-1a216418471f	{"name":"gone","blueprint":"storage-account","version":"1.1.0","generation":1,"phase":"Deleting","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
17	17	instance.updated	2026-12-31 13:23:47.383633+00	token:user:developer	\N	e34c29e3-b2e2-4cef-bfd4-5df8783e11a6	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	4	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	{"name":"orders","blueprint":"storage-account","version":"1.1.0","generation":2,"phase":"Updating","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
28	28	instance.deleted	2026-12-31 13:23:49.760643+00	sutler	\N	b18c3332-30b9-4b5c-9207-1298947d401c	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	7	01a2cc45-62d3-745d-845e-1a216418471f	{"name":"gone","left":[]}
29	29	operation.succeeded	2026-12-31 13:23:49.765889+00	sutler	\N	b18c3332-30b9-4b5c-9207-1298947d401c	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	7	01a2cc45-62d3-745d-845e-1a216418471f	{"name":"gone","kind":"delete","error":null}
31	31	operation.planned	2026-12-31 13:23:50.165768+00	sutler	\N	fbf98320-57a2-496b-a2c4-72fd8f9358c3	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	prod	01a2cc45-65ca-7359-89dd-eb3af1b4ff8a	\N	01a2cc45-65d9-753b-aeb1-9398d27288a2	{"name":"proposed","kind":"create","error":null}
18	18	instance.statusChanged	2026-12-31 13:23:47.674345+00	sutler	\N	e34c29e3-b2e2-4cef-bfd4-5df8783e11a6	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	5	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	{"name":"orders","generation":2,"phase":"Updating","previousPhase":"Updating","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
21	21	instance.created	2026-12-31 13:23:48.184571+00	token:user:developer	\N	129f8bc2-d5bc-431b-9c55-4cbeb5e2efde	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	1	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	{"name":"gone","blueprint":"storage-account","version":"1.1.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
26	26	instance.statusChanged	2026-12-31 13:23:49.228556+00	sutler	\N	b18c3332-30b9-4b5c-9207-1298947d401c	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	5	01a2cc45-62d3-745d-845e-1a216418471f	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: DeploymentStack sutler-5bf8997d366a is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
27	27	instance.statusChanged	2026-12-31 13:23:49.5477+00	sutler	\N	b18c3332-30b9-4b5c-9207-1298947d401c	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	6	01a2cc45-62d3-745d-845e-1a216418471f	{"name":"gone","generation":1,"phase":"Deleting","previousPhase":"Deleting","message":"account: Deleting: /subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792 is being deleted (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
30	30	operation.proposed	2026-12-31 13:23:49.869787+00	token:user:developer	\N	fbf98320-57a2-496b-a2c4-72fd8f9358c3	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	prod	01a2cc45-65ca-7359-89dd-eb3af1b4ff8a	1	01a2cc45-65d9-753b-aeb1-9398d27288a2	{"name":"proposed","kind":"create","status":"AwaitingApproval"}
33	\N	instance.statusChanged	2026-12-31 13:23:50.857037+00	sutler	\N	fe6ac37b-d7e5-48c0-b21e-f8d6a402ad62	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-6754-7265-b7a4-3b2ff421a682	2	01a2cc45-675c-7787-a860-12fff4803ccd	{"name":"failed","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
19	19	instance.statusChanged	2026-12-31 13:23:47.955277+00	sutler	\N	e34c29e3-b2e2-4cef-bfd4-5df8783e11a6	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	6	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	{"name":"orders","generation":2,"phase":"Ready","previousPhase":"Updating","message":"Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
20	20	operation.succeeded	2026-12-31 13:23:47.957426+00	sutler	\N	e34c29e3-b2e2-4cef-bfd4-5df8783e11a6	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5723-710c-9d2c-b435395d3db0	6	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	{"name":"orders","kind":"update","error":null}
22	22	instance.statusChanged	2026-12-31 13:23:48.738511+00	sutler	\N	129f8bc2-d5bc-431b-9c55-4cbeb5e2efde	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	2	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	{"name":"gone","generation":1,"phase":"Provisioning","previousPhase":"Pending","message":"account: Deploying: ARM is deploying (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
32	32	instance.created	2026-12-31 13:23:50.249923+00	token:user:developer	\N	fe6ac37b-d7e5-48c0-b21e-f8d6a402ad62	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-6754-7265-b7a4-3b2ff421a682	1	01a2cc45-675c-7787-a860-12fff4803ccd	{"name":"failed","blueprint":"storage-account","version":"1.1.0","generation":1,"phase":"Pending","deletionProtection":false,"expiresAt":null,"consent":{"allowDeletes":false,"keepResources":false,"adopt":[]}}
34	\N	instance.statusChanged	2026-12-31 13:23:51.231706+00	sutler	\N	fe6ac37b-d7e5-48c0-b21e-f8d6a402ad62	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-6754-7265-b7a4-3b2ff421a682	3	01a2cc45-675c-7787-a860-12fff4803ccd	{"name":"failed","generation":1,"phase":"Failed","previousPhase":"Provisioning","message":"account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stpqkd61s0: The tier is not on offer here. (correlation id ede943db-a066-4959-8751-3108724af6d8) (using variant arm, as variant aso needs a cluster, which the environment lacks)","stale":false}
35	\N	operation.failed	2026-12-31 13:23:51.233604+00	sutler	\N	fe6ac37b-d7e5-48c0-b21e-f8d6a402ad62	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	01a2cc45-6754-7265-b7a4-3b2ff421a682	3	01a2cc45-675c-7787-a860-12fff4803ccd	{"name":"failed","kind":"create","error":{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stpqkd61s0: The tier is not on offer here. (correlation id ede943db-a066-4959-8751-3108724af6d8)","resource":"account"}}
\.
COPY public.idempotency_keys (actor, key, fingerprint, response, created_at) FROM stdin;
\.
COPY public.installation (singleton, id, events_pruned_through, cursor_key) FROM stdin;
t	32e7a1b5-7f1a-4fb3-b0c5-17b49baefefa	0	445c7af9-7f48-49c8-a717-96da0a39ec1e
\.
COPY public.instance_actions (instance_id, calls) FROM stdin;
\.
COPY public.instance_costs (instance, generation, digest, bill, cost, missing_prices, reserved, currency, monthly, monthly_max, priced_at, is_complete) FROM stdin;
\.
COPY public.instance_counts (phase, instances, stale, held) FROM stdin;
Pending	1	0	0
Pending	-1	0	0
Provisioning	1	0	0
Provisioning	-1	0	0
Ready	1	0	0
Ready	-1	0	0
Updating	1	0	0
Updating	-1	0	0
Ready	1	0	0
Pending	1	0	0
Pending	-1	0	0
Provisioning	1	0	0
Provisioning	-1	0	0
Ready	1	0	0
Ready	-1	0	0
Updating	1	0	0
Updating	-1	0	0
Ready	1	0	0
Pending	1	0	0
Pending	-1	0	0
Provisioning	1	0	0
Provisioning	-1	0	0
Ready	1	0	0
Ready	-1	0	0
Deleting	1	0	0
Deleting	-1	0	0
Pending	1	0	0
Pending	1	0	0
Pending	-1	0	0
Provisioning	1	0	0
Provisioning	-1	0	0
Failed	1	0	0
\.
COPY public.instance_drift (instance, entries) FROM stdin;
\.
COPY public.instance_labels (label, project, environment, name) FROM stdin;
team	demo	prod	proposed
team=red	demo	prod	proposed
\.
COPY public.instance_references (used, used_by) FROM stdin;
\.
COPY public.instance_schedules (instance_id, schedules, due_at) FROM stdin;
\.
COPY public.instances (id, project_id, project, environment, name, suffix, tags, placement, blueprint, variant, variant_reason, generation, version, parameters, labels, "values", deletion_protection, expires_at, warned_of_expiry, resource_version, operation_id, hold, held_by_member, phase, observed_generation, ready_generation, message, stale, resources, outputs, secret_outputs, secrets_version, created_at, updated_at, deleted_at) FROM stdin;
01a2cc45-65ca-7359-89dd-eb3af1b4ff8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	prod	proposed	zi7k28q0	{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-t498bb44","asoCredential":"aso-credential","asoIdentity":{"tenantId":"4f1c6729-654e-424f-a22e-e771ca7cf179","clientId":"0985444a-052b-4050-83eb-d9b9320db534"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t498bb44"},"capzIdentityRef":{"name":"t498bb44","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}}	storage-account	aso	\N	0	1.1.0	{"sku":"Standard_LRS","accessTier":"Hot"}	{"team":"red"}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	1	\N	\N	f	Pending	0	0	Awaiting approval	f	[]	{}	{}	0	2026-12-31 13:23:49.849192+00	2026-12-31 13:23:49.849192+00	\N
01a2cc45-4785-7117-a513-452f5e32c429	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	orders	uyy21pen	{"sutler-environment":"dev","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":{"name":"sandbox","uid":"ed567de5-1105-4339-bb63-0c94c117f474","namespace":"demo-dev-t498bb44","asoCredential":"aso-credential","asoIdentity":{"tenantId":"4f1c6729-654e-424f-a22e-e771ca7cf179","clientId":"0985444a-052b-4050-83eb-d9b9320db534"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t498bb44"},"capzIdentityRef":{"name":"t498bb44","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}}	storage-account	aso	\N	2	1.1.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	8	01a2cc45-5162-73ee-b73e-bfad1557fc21	\N	f	Ready	2	2	Every resource is ready	f	[{"id":"group","engine":"aso","kind":"ResourceGroup","name":"rg-orders-uyy21pen","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-uyy21pen"]},{"id":"account","engine":"aso","kind":"StorageAccount","name":"stuyy21pen","phase":"Ready","dependsOn":["group"],"azureIds":["/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-uyy21pen/providers/Microsoft.Storage/storageAccounts/stuyy21pen"]},{"id":"keys","engine":"kubernetes","kind":"Secret","name":"stuyy21pen-keys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-uyy21pen/providers/Microsoft.Storage/storageAccounts/stuyy21pen","blobEndpoint":"https://stuyy21pen.blob.core.windows.net/"}	{primaryKey}	1	2026-12-31 13:23:42.133488+00	2026-12-31 13:23:45.928535+00	\N
01a2cc45-5723-710c-9d2c-b435395d3db0	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	orders	rqgi6m8h	{"sutler-environment":"dev-arm","sutler-instance":"orders","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	2	1.1.0	{"accessTier":"Cool","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	6	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	\N	f	Ready	2	2	Every resource is ready (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-7f702b8ec2e9","phase":"Ready","dependsOn":[],"azureIds":["/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h/providers/Microsoft.Storage/storageAccounts/strqgi6m8h"],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"strqgi6m8h","phase":"Ready","azureId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h/providers/Microsoft.Storage/storageAccounts/strqgi6m8h"}]},{"id":"keys","engine":"arm","kind":"Action","name":"listKeys","phase":"Ready","dependsOn":["account"],"azureIds":[]}]	{"accountId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h/providers/Microsoft.Storage/storageAccounts/strqgi6m8h","blobEndpoint":"https://strqgi6m8h.blob.core.windows.net/"}	{primaryKey}	1	2026-12-31 13:23:46.098468+00	2026-12-31 13:23:47.952203+00	\N
01a2cc45-6754-7265-b7a4-3b2ff421a682	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	failed	pqkd61s0	{"sutler-environment":"dev-arm","sutler-instance":"failed","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.1.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	3	01a2cc45-675c-7787-a860-12fff4803ccd	\N	f	Failed	1	0	account: PropertyChangeNotAllowed: Microsoft.Storage/storageAccounts stpqkd61s0: The tier is not on offer here. (correlation id ede943db-a066-4959-8751-3108724af6d8) (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"DeploymentStack","name":"sutler-28ac634747cf","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"Microsoft.Storage/storageAccounts stpqkd61s0: The tier is not on offer here. (correlation id ede943db-a066-4959-8751-3108724af6d8)","dependsOn":[],"azureIds":[],"parts":[{"kind":"Microsoft.Storage/storageAccounts","name":"stpqkd61s0","phase":"Failed","reason":"PropertyChangeNotAllowed","message":"The tier is not on offer here.","azureId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0/providers/Microsoft.Storage/storageAccounts/stpqkd61s0"}]},{"id":"keys","engine":"arm","kind":"Action","name":"","phase":"Pending","reason":"Waiting","message":"waiting for account","dependsOn":["account"],"azureIds":[]}]	{}	{}	0	2026-12-31 13:23:50.235979+00	2026-12-31 13:23:51.231012+00	\N
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	gone	240yl792	{"sutler-environment":"dev-arm","sutler-instance":"gone","sutler-project":"demo"}	{"cluster":null,"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}}	storage-account	arm	using variant arm, as variant aso needs a cluster, which the environment lacks	1	1.1.0	{"accessTier":"Hot","sku":"Standard_LRS"}	{}	{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"}	f	\N	\N	7	01a2cc45-62d3-745d-845e-1a216418471f	\N	f	Deleting	1	1	Nothing is left (using variant arm, as variant aso needs a cluster, which the environment lacks)	f	[{"id":"account","engine":"arm","kind":"Microsoft.Resources/resourceGroups","name":"rg-gone-240yl792","phase":"Deleting","reason":"Deleting","message":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792 is being deleted","dependsOn":[],"azureIds":["/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792"]}]	{"accountId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792/providers/Microsoft.Storage/storageAccounts/st240yl792","blobEndpoint":"https://st240yl792.blob.core.windows.net/"}	{primaryKey}	1	2026-12-31 13:23:48.179457+00	2026-12-31 13:23:49.757021+00	2026-12-31 13:23:49.753432+00
\.
COPY public.inventory (instance_id, key, target, object, resource, state, fate, made_by, depends_on, azure_ids, keep, adopted, removing, written_by, attempts, retry_at, memo) FROM stdin;
01a2cc45-4785-7117-a513-452f5e32c429	resources.azure.com/ResourceGroup/rg-orders-uyy21pen	ed567de5-1105-4339-bb63-0c94c117f474	{"type":"kubernetes","apiVersion":"resources.azure.com/v1api20200601","kind":"ResourceGroup","name":"rg-orders-uyy21pen"}	group	owned	\N	\N	{}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-uyy21pen}	f	f	f	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	0	\N	{"baseline":{"write":"a409501d1efc581a6d29ce18","shape":{"spec":{"location":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0}}},"values":"7bde211869ebf44ab0f3d491"}}
01a2cc45-4785-7117-a513-452f5e32c429	storage.azure.com/StorageAccount/stuyy21pen	ed567de5-1105-4339-bb63-0c94c117f474	{"type":"kubernetes","apiVersion":"storage.azure.com/v1api20230101","kind":"StorageAccount","name":"stuyy21pen"}	account	owned	\N	\N	{resources.azure.com/ResourceGroup/rg-orders-uyy21pen}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-uyy21pen/providers/Microsoft.Storage/storageAccounts/stuyy21pen}	f	f	f	01a2cc45-5162-73ee-b73e-bfad1557fc21	0	\N	{"baseline":{"write":"b04a04b5c8b0f838bd6fe662","shape":{"spec":{"owner":{"name":0},"location":0,"kind":0,"sku":{"name":0},"accessTier":0,"allowBlobPublicAccess":0,"minimumTlsVersion":0,"supportsHttpsTrafficOnly":0,"tags":{"sutler-environment":0,"sutler-instance":0,"sutler-project":0},"operatorSpec":{"secrets":{"key1":{"name":0,"key":0}}},"azureName":0},"metadata":{"labels":{"sutler/installation":0,"sutler/instance":0},"annotations":{"serviceoperator.azure.com/credential-from":0,"serviceoperator.azure.com/reconcile-policy":0,"sutler/owner":0,"sutler/name":0,"sutler/suffix":0,"sutler/generation":0,"sutler/digest":0}}},"values":"1df25fa28a137fe0966b97c7"},"exports":[{"apiVersion":"v1","kind":"Secret","name":"stuyy21pen-keys"}],"uid":"4e4b93fa-7708-47f1-ac9d-666d0db31dd0"}
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792/providers/microsoft.storage/storageaccounts/st240yl792	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792/providers/Microsoft.Storage/storageAccounts/st240yl792","declaredVersion":"2025-08-01"}	account	released	deleted	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792/providers/microsoft.resources/deploymentstacks/sutler-5bf8997d366a	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792/providers/Microsoft.Storage/storageAccounts/st240yl792}	f	f	f	\N	0	\N	null
01a2cc45-5723-710c-9d2c-b435395d3db0	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h/providers/microsoft.storage/storageaccounts/strqgi6m8h	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h/providers/Microsoft.Storage/storageAccounts/strqgi6m8h","declaredVersion":"2025-08-01"}	account	owned	\N	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h/providers/microsoft.resources/deploymentstacks/sutler-7f702b8ec2e9	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h/providers/Microsoft.Storage/storageAccounts/strqgi6m8h}	f	f	f	\N	0	\N	null
01a2cc45-5723-710c-9d2c-b435395d3db0	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h","driftCheck":{"writtenBy":"01a2cc45-5732-7139-84d7-602b925536e3","digest":"fafa815cc9fb8d5d719b2ff7f2d0a01a","attemptedAt":"2026-12-31T13:23:47.203094Z","pending":null,"baseline":null,"found":[],"failure":null}}	account	owned	\N	\N	{}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h}	f	f	f	01a2cc45-5732-7139-84d7-602b925536e3	0	\N	{}
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792/providers/microsoft.resources/deploymentstacks/sutler-5bf8997d366a	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"deployment","scope":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792","name":"sutler-5bf8997d366a","mode":"stack"}	account	released	deleted	\N	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792}	{}	f	f	t	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	0	\N	{"deletion":{"sentAt":"2026-12-31T13:23:49.192845612Z","poll":{"status":"https://127.0.0.1:37343/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/providers/Microsoft.Resources/locations/global/deploymentStackOperationStatus/beb91c26-5fc2-4dec-9a81-830165286732?api-version=2024-03-01&c=beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb91c26-5fc2-4dec-9a81-830165286732beb9"},"endedAt":null}}
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-gone-240yl792	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792"}	account	released	deleted	\N	{}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-gone-240yl792}	f	f	t	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	0	\N	{"deletion":{"sentAt":"2026-12-31T13:23:49.526248589Z","poll":{"location":"https://127.0.0.1:37343/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/operationresults/a893fa7c-9628-4cd8-8684-fb3fda2d586d?api-version=2024-11-01&c=a893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893fa7c-9628-4cd8-8684-fb3fda2d586da893"},"endedAt":null}}
01a2cc45-6754-7265-b7a4-3b2ff421a682	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0"}	account	owned	\N	\N	{}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0}	f	f	f	01a2cc45-675c-7787-a860-12fff4803ccd	0	\N	{}
01a2cc45-5723-710c-9d2c-b435395d3db0	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h/providers/microsoft.resources/deploymentstacks/sutler-7f702b8ec2e9	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"deployment","scope":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-orders-rqgi6m8h","name":"sutler-7f702b8ec2e9","mode":"stack","driftCheck":{"writtenBy":"01a2cc45-5c2f-75d4-844e-64ab136a0b1e","digest":"dc1a0daa9e91ed44c1e4a1d388dcc40a","attemptedAt":"2026-12-31T13:23:47.923456Z","pending":null,"baseline":null,"found":[],"failure":null}}	account	owned	\N	\N	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-orders-rqgi6m8h}	{}	f	f	f	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	0	\N	{}
01a2cc45-6754-7265-b7a4-3b2ff421a682	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0/providers/microsoft.resources/deploymentstacks/sutler-28ac634747cf	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"deployment","scope":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0","name":"sutler-28ac634747cf","mode":"stack"}	account	owned	\N	\N	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0}	{}	f	f	f	01a2cc45-675c-7787-a860-12fff4803ccd	0	\N	{"unmade":{"sentAt":"2026-12-31T13:23:50.695Z","ids":["/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0/providers/Microsoft.Storage/storageAccounts/stpqkd61s0"],"doubtedSince":"2026-12-31T13:23:51.156148991Z"},"correlationId":"ede943db-a066-4959-8751-3108724af6d8"}
01a2cc45-6754-7265-b7a4-3b2ff421a682	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0/providers/microsoft.storage/storageaccounts/stpqkd61s0	53b69001-d940-4ed6-a80c-0cac8e39417c	{"type":"azure","id":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0/providers/Microsoft.Storage/storageAccounts/stpqkd61s0","declaredVersion":"2025-08-01"}	account	released	disowned	/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0/providers/microsoft.resources/deploymentstacks/sutler-28ac634747cf	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourcegroups/rg-failed-pqkd61s0}	{/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-failed-pqkd61s0/providers/Microsoft.Storage/storageAccounts/stpqkd61s0}	f	f	f	\N	0	\N	null
\.
COPY public.namespaces (cluster_uid, name, project_id, shared) FROM stdin;
ed567de5-1105-4339-bb63-0c94c117f474	demo-dev-t498bb44	01a2cc45-46df-70c9-958f-67ef1e8a9821	f
\.
COPY public.operations (id, instance_id, project_id, project, environment, name, kind, status, generation, origin, consent, proposal, plan, approvals, error, deadline, paused_at, created_at, started_at, ended_at) FROM stdin;
01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	01a2cc45-4785-7117-a513-452f5e32c429	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"bf7d2475-1432-4ce5-b37e-f00f953d0c8a","traceparent":"00-bd6b0b46b575be9eb40cc7f6bfe4e738-59701dd192e1f1b6-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:42.865497+00	\N	2026-12-31 13:23:42.133654+00	2026-12-31 13:23:42.865497+00	2026-12-31 13:23:44.366469+00
01a2cc45-5162-73ee-b73e-bfad1557fc21	01a2cc45-4785-7117-a513-452f5e32c429	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"d16920ef-ef92-4839-8383-3b010fcacc5e","traceparent":"00-1d617ac332962761da41d88cf4b3fb3d-822a21887710ced2-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:44.905385+00	\N	2026-12-31 13:23:44.61012+00	2026-12-31 13:23:44.905385+00	2026-12-31 13:23:45.926242+00
01a2cc45-5732-7139-84d7-602b925536e3	01a2cc45-5723-710c-9d2c-b435395d3db0	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	orders	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"d1f20731-0fab-4489-aafb-0e58634810f7","traceparent":"00-5c5012510d0f9e54aa1d3181fad2bad2-a26ced6b06439f7c-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:46.965139+00	\N	2026-12-31 13:23:46.098596+00	2026-12-31 13:23:46.965139+00	2026-12-31 13:23:47.25555+00
01a2cc45-5c2f-75d4-844e-64ab136a0b1e	01a2cc45-5723-710c-9d2c-b435395d3db0	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	orders	update	Succeeded	2	{"actor":"token:user:developer","via":null,"requestId":"e34c29e3-b2e2-4cef-bfd4-5df8783e11a6","traceparent":"00-cd541350da3e6763a92a767d166d18a5-33da980c97866800-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:47.672053+00	\N	2026-12-31 13:23:47.375926+00	2026-12-31 13:23:47.672053+00	2026-12-31 13:23:47.94887+00
01a2cc45-5f53-74d5-a0c8-6d9c2948c844	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	gone	create	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"129f8bc2-d5bc-431b-9c55-4cbeb5e2efde","traceparent":"00-19372f327bef8af2b4bea83aaf4cdb19-62a5166cd04cce7e-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:48.716539+00	\N	2026-12-31 13:23:48.179568+00	2026-12-31 13:23:48.716539+00	2026-12-31 13:23:49.003432+00
01a2cc45-62d3-745d-845e-1a216418471f	01a2cc45-5f3f-732c-a4c7-a9c6441c1702	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	gone	delete	Succeeded	1	{"actor":"token:user:developer","via":null,"requestId":"b18c3332-30b9-4b5c-9207-1298947d401c","traceparent":"00-2407385cfb7f745ef07d60141151db7d-bd8f7cefa8acc5e5-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	\N	2026-12-31 13:43:49.226406+00	\N	2026-12-31 13:23:49.075786+00	2026-12-31 13:23:49.226406+00	2026-12-31 13:23:49.753432+00
01a2cc45-65d9-753b-aeb1-9398d27288a2	01a2cc45-65ca-7359-89dd-eb3af1b4ff8a	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	prod	proposed	create	AwaitingApproval	\N	{"actor":"token:user:developer","via":null,"requestId":"fbf98320-57a2-496b-a2c4-72fd8f9358c3","traceparent":"00-ff248ad74eef2285209262857ddf1fe4-23db654ee419b20f-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	{"identity":{"id":"01a2cc45-65ca-7359-89dd-eb3af1b4ff8a","name":"proposed","project":"demo","environment":"prod","namespace":"demo-prod-t498bb44","tags":{"sutler-environment":"prod","sutler-instance":"proposed","sutler-project":"demo"},"suffix":"zi7k28q0"},"placement":{"cluster":{"name":"sandbox","uid":null,"namespace":"demo-prod-t498bb44","asoCredential":"aso-credential","asoIdentity":{"tenantId":"4f1c6729-654e-424f-a22e-e771ca7cf179","clientId":"0985444a-052b-4050-83eb-d9b9320db534"},"providerConfigRef":{"kind":"ClusterProviderConfig","name":"t498bb44"},"capzIdentityRef":{"name":"t498bb44","namespace":"capz-system"}},"subscription":{"name":"sandbox","id":"53b69001-d940-4ed6-a80c-0cac8e39417c"}},"blueprint":"storage-account","variant":"aso","baseGeneration":0,"spec":{"version":"1.1.0","parameters":{"sku":"Standard_LRS","accessTier":"Hot"},"labels":{"team":"red"},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null},"ttl":null,"changes":[{"path":"deletionProtection","after":false},{"path":"labels.team","after":"red"},{"path":"parameters.accessTier","after":"Hot"},{"path":"parameters.sku","after":"Standard_LRS"},{"path":"values.location","after":"westeurope"},{"path":"values.oidcIssuer","after":"https://issuer.example/sandbox/"},{"path":"version","after":"1.1.0"}],"warnings":[]}	{"changes":[{"resource":"group","engine":"aso","kind":"ResourceGroup","name":"rg-proposed-zi7k28q0","action":"create","azureId":"/subscriptions/53b69001-d940-4ed6-a80c-0cac8e39417c/resourceGroups/rg-proposed-zi7k28q0","fields":[{"path":"spec.location","after":"westeurope"},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.azureName","after":"rg-proposed-zi7k28q0"},{"path":"metadata.annotations.serviceoperator.azure.com/credential-from","after":"aso-credential"},{"path":"metadata.annotations.serviceoperator.azure.com/reconcile-policy","after":"manage"}]},{"resource":"account","engine":"aso","kind":"StorageAccount","name":"stzi7k28q0","action":"create","fields":[{"path":"metadata.name","after":"stzi7k28q0"},{"path":"spec.owner.name","after":"rg-proposed-zi7k28q0"},{"path":"spec.location","after":"westeurope"},{"path":"spec.kind","after":"StorageV2"},{"path":"spec.sku.name","after":"Standard_LRS"},{"path":"spec.accessTier","after":"Hot"},{"path":"spec.allowBlobPublicAccess","after":false},{"path":"spec.minimumTlsVersion","after":"TLS1_2"},{"path":"spec.supportsHttpsTrafficOnly","after":true},{"path":"spec.tags.sutler-environment","after":"prod"},{"path":"spec.tags.sutler-instance","after":"proposed"},{"path":"spec.tags.sutler-project","after":"demo"},{"path":"spec.operatorSpec.secrets.key1.name","after":"stzi7k28q0-keys"},{"path":"spec.operatorSpec.secrets.key1.key","after":"primary"}]}],"policies":[],"problems":[],"warnings":[{"code":"NotChecked","detail":"it takes values from group that are not known yet","resource":"account"}]}	[]	\N	\N	\N	2026-12-31 13:23:49.849295+00	\N	\N
01a2cc45-675c-7787-a860-12fff4803ccd	01a2cc45-6754-7265-b7a4-3b2ff421a682	01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	dev-arm	failed	create	Failed	1	{"actor":"token:user:developer","via":null,"requestId":"fe6ac37b-d7e5-48c0-b21e-f8d6a402ad62","traceparent":"00-e417cf460019ae8eb36fc330b28de9ea-58166495068a643a-01"}	{"allowDeletes":false,"keepResources":false,"adopt":[]}	\N	\N	[]	{"code":"PropertyChangeNotAllowed","detail":"Microsoft.Storage/storageAccounts stpqkd61s0: The tier is not on offer here. (correlation id ede943db-a066-4959-8751-3108724af6d8)","resource":"account"}	2026-12-31 13:43:50.853092+00	\N	2026-12-31 13:23:50.236089+00	2026-12-31 13:23:50.853092+00	2026-12-31 13:23:51.228842+00
\.
COPY public.pending_actions (operation_id, instance_id, call_state) FROM stdin;
\.
COPY public.pending_cost_checks (instance) FROM stdin;
\.
COPY public.prices (source, filter, query, rows, fetched_at, refusal, failures, due_at, used_at) FROM stdin;
\.
COPY public.project_viewers (principal, project_id, environment) FROM stdin;
token:user:approver	01a2cc45-46df-70c9-958f-67ef1e8a9821	\N
token:user:developer	01a2cc45-46df-70c9-958f-67ef1e8a9821	\N
token:user:viewer	01a2cc45-46df-70c9-958f-67ef1e8a9821	\N
\.
COPY public.projects (id, name, spec, generation, created_at, deleted_at) FROM stdin;
01a2cc45-46df-70c9-958f-67ef1e8a9821	demo	{"displayName":"Demo","members":{"token:user:approver":["approver"],"token:user:developer":["developer"],"token:user:viewer":["viewer"]},"environments":{"dev":{},"dev-arm":{},"prod":{}}}	1	2026-12-31 13:23:41.919534+00	\N
\.
COPY public.pruning (history, through) FROM stdin;
operations	-infinity
instances	-infinity
\.
COPY public.queue (id, kind, project_id, run_at, lease, woken, setbacks, priority) FROM stdin;
01a2cc45-5723-710c-9d2c-b435395d3db0	instance	01a2cc45-46df-70c9-958f-67ef1e8a9821	2026-12-31 14:01:13.158879+00	\N	f	0	2
01a2cc45-4785-7117-a513-452f5e32c429	instance	01a2cc45-46df-70c9-958f-67ef1e8a9821	2026-12-31 13:49:08.532975+00	\N	f	0	2
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	instance	01a2cc45-46df-70c9-958f-67ef1e8a9821	2026-12-31 13:33:49.768664+00	\N	f	0	2
01a2cc45-6754-7265-b7a4-3b2ff421a682	instance	01a2cc45-46df-70c9-958f-67ef1e8a9821	2026-12-31 13:24:57.235244+00	\N	f	0	2
\.
COPY public.replaced_tags (instance_id, last_generation, tags) FROM stdin;
\.
COPY public.requested_references (used_by, name, blueprint) FROM stdin;
\.
COPY public.revisions (instance_id, generation, spec, operation_id, actor, created_at) FROM stdin;
01a2cc45-4785-7117-a513-452f5e32c429	1	{"version":"1.1.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-47b5-75cc-9cc4-f609cd91cbbb	token:user:developer	2026-12-31 13:23:42.133684+00
01a2cc45-4785-7117-a513-452f5e32c429	2	{"version":"1.1.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-5162-73ee-b73e-bfad1557fc21	token:user:developer	2026-12-31 13:23:44.61212+00
01a2cc45-5723-710c-9d2c-b435395d3db0	1	{"version":"1.1.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-5732-7139-84d7-602b925536e3	token:user:developer	2026-12-31 13:23:46.098613+00
01a2cc45-5723-710c-9d2c-b435395d3db0	2	{"version":"1.1.0","parameters":{"accessTier":"Cool","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-5c2f-75d4-844e-64ab136a0b1e	token:user:developer	2026-12-31 13:23:47.376758+00
01a2cc45-5f3f-732c-a4c7-a9c6441c1702	1	{"version":"1.1.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-5f53-74d5-a0c8-6d9c2948c844	token:user:developer	2026-12-31 13:23:48.179583+00
01a2cc45-6754-7265-b7a4-3b2ff421a682	1	{"version":"1.1.0","parameters":{"accessTier":"Hot","sku":"Standard_LRS"},"labels":{},"values":{"location":"westeurope","oidcIssuer":"https://issuer.example/sandbox/"},"deletionProtection":false,"expiresAt":null}	01a2cc45-675c-7787-a860-12fff4803ccd	token:user:developer	2026-12-31 13:23:50.236103+00
\.
COPY public.rollout_items (rollout_id, "position", instance_id, project_id, environment, undoes, state, reason, message, is_excused, batch, operation_id, generation) FROM stdin;
\.
COPY public.rollouts (id, spec, author, status, message, created_at, ended_at) FROM stdin;
\.
COPY public.secrets (owner, slot, key_id, ciphertext) FROM stdin;
01a2cc45-4785-7117-a513-452f5e32c429	outputs	k1	\\xfa8202d933c995eb0c7a95174a6c5020f8a413b3e1d401bbb6ac4b728ec713a9666a5849376e75dbea3d56b108db2afbf36e0bfa0cd4c524bf07969dd4c13a0075f3bc39f4d453aa0dedffc279268f1655691b97c0d731520d94fe7f1e366fcb0e946df54cfefbbee009d0e92914a78efc6e01602af08defbad6109ef03910d964b40d54d3
01a2cc45-4785-7117-a513-452f5e32c429	inputs	k1	\\xe3433b1130ae5c2cea63ba14f65edb4b476dd45c0eddedb9356adb571281bda820028a15826b789ed9da2b3a1fa524b1328706169d13c8f1ba9e651b648982ddb2f90fb2c7d9b5ed2f7c571bf0efd22e2acb1f938d0591d286188660677041ad2323ed55a1005efc43a0f83aeb8d38cd62f7b6e6c39e18c1ff21571609aab6482afb0edfc59862d015ca8d171b71a28727e470ca
01a2cc45-5723-710c-9d2c-b435395d3db0	outputs	k1	\\x0409ff4e93088d2202a6e0e6ace588283d516b04c0a4ca01a1056686f770e7e62bf87b2cabdffab2d38cfec3ae6d72ecfc34c64fba69288c27656010996bdb53550f8b3c377381aeb587fd2cfe287db8696790c4dafafc71219e7f851cd93b5d33214bed58705dc95dec44dffc0c891441f9f69c2044ecb741d67f00e0a4cb0fdbd5602422
01a2cc45-5723-710c-9d2c-b435395d3db0	inputs	k1	\\xa3c83e2f1c889826759216e102b1cfb31e6a24467d348c5153e9391de510c3a861ee11d1578d85ed8355fbbdf72f234a1a010c2db273efbeba90773789ddbfeecf3e922472cdc41e6edb3eb208d9f46531a00fc7218feddd4dd52abf9494d91759c27990f5f674d8cc3e4843026747dda97374d963e772eec0b701ae39d86e37359e5f667c2f6e80353a3138cf84e0e963164658
01a2cc45-5723-710c-9d2c-b435395d3db0	answers	k1	\\xff2612bd5c253368934a386bfc4e7e1dc57287fba7d0ebbbc24da152f75fb008a0dd42c3f44da0b7521b79201d4082e0ea3d1d7249b72d2956b9cef117931c2213200108a31b0257265c0ff382d49b669b3de2c772591e8addb2a13a2357a063a0ecd0ef15c8af98a5288191cf627a6a49449a3c58f578703da9a3cbd8a476ad4816d368d69860173f5228d79a6fe441f7bc716888b9e311be2fe9561d5e66dc4affde462000c20fab1f77c9c2006aec73fb91fa6d20aa719f9db5d6aafd9dcb30c15f7a0165af8bfbab894f886817e861f9428c98f8a39c6574be70c335a196b5f68cd6d32cbdda2bdee7670107fa1646d546b5e5880266104e8dcfa212a4f144d2be5e3e2515a279a53f711d641dfc3ae6310e44e67c0750f657e838929dbf908fde6644308d788a0fd90a2a92219392898866178243ac0e8065bb095317ccd28b6979639b8bfdb771e9a84a6dea240708e46d7433be6a8c6d271c36a8304bc9cdfefd0a18fda9abe3ea6da0acea47d98d0202b98f6d29c28ffed703afb1ceda08df853d5c3e6ecc062d24400832f43c699ee044beb36d7f85316ad695e11f316381cba34135d858a874e762b65c42197ef39c5a8df7d974aa99032e8f6185a3be9fb8616b273cb76429ef4e8824a049cb60e8d7312ad8548ac13bd8c634805b47b2913d418ac9ebb7eb70ea91acea12ccc601423ba77ad245fba77f6c42dee4dac3092a5884fa7a66ee87244d40f302b537b093f0dd027d72db6fc4c3a81138ad705061020bb2847e54c922fb8fbb44cbc7329ec7b702613e921bf79983a339e622b89699c23a6f3a84d29e954b79ff19d9885ec3282280912a81b6dee247d0b2b05f3d8213c1
01a2cc45-65ca-7359-89dd-eb3af1b4ff8a	inputs	k1	\\x1aeb130dc02654b460039a8cc7feb19f1eec1a0823aeeb22f53fce662aa2928ed75dde20ffea254d34a6f714e965e713494803c5c9e60acdb3526484f4c40626da23a81a6be6c019e97beea142f6b26f17b01f488e0f72f8f5d07f80d972e6d86c68906cda87c4c5048fa547bfbda0fbd666de49d4a24413b87d9726e64b9900dccc17483882fab36868653f8cff0b9515adba1d
01a2cc45-65d9-753b-aeb1-9398d27288a2	inputs	k1	\\xb5c97fcd98cb5b89fd25b1b2f20cabf94ce95f30ded49a09ff477e8d0948a2618bcbc21a7ae716ad594ae962feb90fa431f06098fbd816d38f7fb11e1212615a0dec51145920e96beb8688e3c85bc0b55da281b9c48448a2659d1dae457cff00db3fc20d1cabb873ca93f7a44b7a5c55d8416337c46c63ea735f46272feb2257d5e4a1dc2b5eec737eada4790c38678aa86612dc
01a2cc45-6754-7265-b7a4-3b2ff421a682	inputs	k1	\\xbed1a12b63551066bb5f2711a70b1ebe6f3c969cd880a5bc1b515340d1b91a8e68379cdbf5a4757ba5f232a659fcefac9033b45bb8d7b54c6f33280206e67a382ae8eb7fc40be7348a3b40399bfbe593df37b64b2b4f34bc7b0afbdd70cc060fb40d567c0d8abf96b94fa8d70de7b82529ce841bd195bea93c2f45bd0c78b0ff213a4181dcbef857b80591eb7ad288759d1108c3
\.
COPY public.silent_price_sources (source, down_at, cause) FROM stdin;
\.
COPY public.webhook_cursors (webhook, "position", failures, run_at, lease, failing_since) FROM stdin;
\.
COPY public.webhook_set_aside (webhook, "position", event_id, set_aside_at, cause, replay_requested) FROM stdin;
\.
SELECT pg_catalog.setval('public.events_id_seq', 35, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.arm_budgets
    ADD CONSTRAINT arm_budgets_pkey PRIMARY KEY (subscription, bucket);
ALTER TABLE ONLY public.blueprint_children
    ADD CONSTRAINT blueprint_children_pkey PRIMARY KEY (child_name, child_version, parent_name, parent_version);
ALTER TABLE ONLY public.blueprints
    ADD CONSTRAINT blueprints_pkey PRIMARY KEY (name, version);
ALTER TABLE ONLY public.bulk_holds
    ADD CONSTRAINT bulk_holds_pkey PRIMARY KEY (instance_id);
ALTER TABLE ONLY public.child_instances
    ADD CONSTRAINT child_instances_pkey PRIMARY KEY (child);
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (identity);
ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.encryption_keys
    ADD CONSTRAINT encryption_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.environment_checks
    ADD CONSTRAINT environment_checks_pkey PRIMARY KEY (environment, project);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (actor, key);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.instance_actions
    ADD CONSTRAINT instance_actions_pkey PRIMARY KEY (instance_id);
ALTER TABLE ONLY public.instance_costs
    ADD CONSTRAINT instance_costs_pkey PRIMARY KEY (instance);
ALTER TABLE ONLY public.instance_drift
    ADD CONSTRAINT instance_drift_pkey PRIMARY KEY (instance);
ALTER TABLE ONLY public.instance_labels
    ADD CONSTRAINT instance_labels_pkey PRIMARY KEY (label, project, environment, name);
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_pkey PRIMARY KEY (used, used_by);
ALTER TABLE ONLY public.instance_schedules
    ADD CONSTRAINT instance_schedules_pkey PRIMARY KEY (instance_id);
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory
    ADD CONSTRAINT inventory_pkey PRIMARY KEY (instance_id, key);
ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_pkey PRIMARY KEY (cluster_uid, name);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pending_actions
    ADD CONSTRAINT pending_actions_pkey PRIMARY KEY (operation_id);
ALTER TABLE ONLY public.pending_cost_checks
    ADD CONSTRAINT pending_cost_checks_pkey PRIMARY KEY (instance);
ALTER TABLE ONLY public.prices
    ADD CONSTRAINT prices_pkey PRIMARY KEY (source, filter);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pruning
    ADD CONSTRAINT pruning_pkey PRIMARY KEY (history);
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.replaced_tags
    ADD CONSTRAINT replaced_tags_pkey PRIMARY KEY (instance_id, last_generation);
ALTER TABLE ONLY public.requested_references
    ADD CONSTRAINT requested_references_pkey PRIMARY KEY (used_by, name, blueprint);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (instance_id, generation);
ALTER TABLE ONLY public.rollout_items
    ADD CONSTRAINT rollout_items_pkey PRIMARY KEY (rollout_id, "position");
ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (owner, slot);
ALTER TABLE ONLY public.silent_price_sources
    ADD CONSTRAINT silent_price_sources_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.webhook_cursors
    ADD CONSTRAINT webhook_cursors_pkey PRIMARY KEY (webhook);
ALTER TABLE ONLY public.webhook_set_aside
    ADD CONSTRAINT webhook_set_aside_pkey PRIMARY KEY (webhook, "position");
CREATE INDEX child_instances_by_parent ON public.child_instances USING btree (parent);
CREATE INDEX claims_by_instance ON public.claims USING btree (instance_id, key);
CREATE INDEX events_by_instance ON public.events USING btree (instance_id, "position") WHERE ("position" IS NOT NULL);
CREATE UNIQUE INDEX events_by_position ON public.events USING btree ("position") WHERE ("position" IS NOT NULL);
CREATE INDEX events_without_position ON public.events USING btree (id) WHERE ("position" IS NULL);
CREATE INDEX idempotency_keys_by_age ON public.idempotency_keys USING btree (created_at);
CREATE INDEX instance_costs_missing_prices ON public.instance_costs USING btree (instance) WHERE (missing_prices <> '{}'::text[]);
CREATE INDEX instance_references_by_user ON public.instance_references USING btree (used_by);
CREATE INDEX instance_schedules_by_time ON public.instance_schedules USING btree (due_at);
CREATE INDEX instances_by_blueprint ON public.instances USING btree (blueprint, project, environment, name) WHERE ((deleted_at IS NULL) AND (blueprint <> ''::text));
CREATE INDEX instances_by_deletion ON public.instances USING btree (deleted_at) WHERE ((deleted_at IS NOT NULL) AND (name <> ''::text));
CREATE INDEX instances_by_environment ON public.instances USING btree (environment, project, name) WHERE ((deleted_at IS NULL) AND (environment <> ''::text));
CREATE INDEX instances_by_expiry ON public.instances USING btree (expires_at) WHERE ((deleted_at IS NULL) AND (expires_at IS NOT NULL));
CREATE UNIQUE INDEX instances_by_name ON public.instances USING btree (project, environment, name) WHERE (deleted_at IS NULL);
CREATE INDEX instances_by_phase ON public.instances USING btree (phase, project, environment, name) WHERE ((deleted_at IS NULL) AND (phase <> ''::text));
CREATE INDEX instances_by_version ON public.instances USING btree (version, blueprint, project, environment, name) WHERE ((deleted_at IS NULL) AND (version <> ''::text));
CREATE INDEX instances_deleted ON public.instances USING btree (project, environment, name) WHERE (deleted_at IS NOT NULL);
CREATE INDEX inventory_by_kind ON public.inventory USING btree (target, public.kubernetes_kind(object)) WHERE (state <> 'released'::text);
CREATE INDEX operations_awaiting_approval ON public.operations USING btree (id) WHERE (status = 'AwaitingApproval'::text);
CREATE INDEX operations_by_end ON public.operations USING btree (ended_at) WHERE ((ended_at IS NOT NULL) AND (kind <> ''::text));
CREATE INDEX operations_by_instance ON public.operations USING btree (instance_id, id);
CREATE INDEX operations_open ON public.operations USING btree (instance_id) WHERE (ended_at IS NULL);
CREATE INDEX pending_actions_by_instance ON public.pending_actions USING btree (instance_id);
CREATE INDEX project_viewers_by_principal ON public.project_viewers USING btree (principal, project_id);
CREATE INDEX project_viewers_by_project ON public.project_viewers USING btree (project_id);
CREATE UNIQUE INDEX projects_by_name ON public.projects USING btree (name) WHERE (deleted_at IS NULL);
CREATE INDEX queue_by_priority ON public.queue USING btree (project_id, priority, run_at);
CREATE INDEX queue_by_project ON public.queue USING btree (project_id, run_at);
CREATE INDEX queue_by_time ON public.queue USING btree (run_at) WHERE (kind <> ''::text);
CREATE INDEX queue_requested ON public.queue USING btree (run_at) WHERE (priority < 2);
CREATE INDEX requested_references_by_name ON public.requested_references USING btree (name);
CREATE INDEX rollout_items_by_instance ON public.rollout_items USING btree (instance_id);
CREATE INDEX rollout_items_in_flight ON public.rollout_items USING btree (rollout_id) WHERE (state = ANY (ARRAY['AwaitingApproval'::text, 'Updating'::text]));
CREATE INDEX rollouts_by_end ON public.rollouts USING btree (ended_at);
CREATE INDEX webhook_set_aside_by_event ON public.webhook_set_aside USING btree (event_id);
CREATE INDEX webhook_set_aside_to_replay ON public.webhook_set_aside USING btree (webhook, "position") WHERE replay_requested;
CREATE TRIGGER counted AFTER INSERT OR DELETE ON public.instances FOR EACH ROW EXECUTE FUNCTION public.count_instance();
CREATE TRIGGER labelled AFTER INSERT ON public.instances FOR EACH ROW WHEN (((new.labels)::text <> '{}'::text)) EXECUTE FUNCTION public.index_labels();
CREATE TRIGGER recounted AFTER UPDATE ON public.instances FOR EACH ROW WHEN (((old.phase <> new.phase) OR old.stale OR new.stale OR ((old.hold IS DISTINCT FROM new.hold) OR (old.deleted_at IS DISTINCT FROM new.deleted_at)))) EXECUTE FUNCTION public.count_instance();
CREATE TRIGGER relabelled AFTER UPDATE ON public.instances FOR EACH ROW WHEN ((((old.labels)::text IS DISTINCT FROM (new.labels)::text) OR (old.deleted_at IS DISTINCT FROM new.deleted_at))) EXECUTE FUNCTION public.index_labels();
ALTER TABLE ONLY public.bulk_holds
    ADD CONSTRAINT bulk_holds_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.child_instances
    ADD CONSTRAINT child_instances_child_fkey FOREIGN KEY (child) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.child_instances
    ADD CONSTRAINT child_instances_parent_fkey FOREIGN KEY (parent) REFERENCES public.instances(id);
ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instance_actions
    ADD CONSTRAINT instance_actions_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.instance_costs
    ADD CONSTRAINT instance_costs_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.instance_drift
    ADD CONSTRAINT instance_drift_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_used_by_fkey FOREIGN KEY (used_by) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instance_references
    ADD CONSTRAINT instance_references_used_fkey FOREIGN KEY (used) REFERENCES public.instances(id);
ALTER TABLE ONLY public.instance_schedules
    ADD CONSTRAINT instance_schedules_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.inventory
    ADD CONSTRAINT inventory_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.pending_actions
    ADD CONSTRAINT pending_actions_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pending_actions
    ADD CONSTRAINT pending_actions_operation_id_fkey FOREIGN KEY (operation_id) REFERENCES public.operations(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pending_cost_checks
    ADD CONSTRAINT pending_cost_checks_instance_fkey FOREIGN KEY (instance) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.project_viewers
    ADD CONSTRAINT project_viewers_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id);
ALTER TABLE ONLY public.replaced_tags
    ADD CONSTRAINT replaced_tags_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.requested_references
    ADD CONSTRAINT requested_references_used_by_fkey FOREIGN KEY (used_by) REFERENCES public.instances(id);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id);
ALTER TABLE ONLY public.rollout_items
    ADD CONSTRAINT rollout_items_instance_id_fkey FOREIGN KEY (instance_id) REFERENCES public.instances(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rollout_items
    ADD CONSTRAINT rollout_items_rollout_id_fkey FOREIGN KEY (rollout_id) REFERENCES public.rollouts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_set_aside
    ADD CONSTRAINT webhook_set_aside_event_id_fkey FOREIGN KEY (event_id) REFERENCES public.events(id) ON DELETE CASCADE;
